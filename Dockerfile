FROM python:3.11-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/milaan \
    && /opt/milaan/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home milaan \
    && install --directory --owner milaan --mode 700 /data
COPY --from=build /opt/milaan /opt/milaan
ENV PATH=/opt/milaan/bin:$PATH MILAAN_HOME=/data
USER milaan
WORKDIR /home/milaan
# The converted model and the OCR data are in the image, so a container downloads nothing.
RUN HF_HOME=/tmp/download milaan setup && rm -rf /tmp/download
VOLUME /data
EXPOSE 8000
CMD ["milaan", "serve", "--host", "0.0.0.0", "--port", "8000"]
