# Shared by ./run and ./test, which source it from the project's root.

find_python() {
    for python in ${PYTHON:-python3 python3.11 python3.12 python3.13 python3.14}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "Milaan needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    exit 1
}

# make_environment FOLDER REQUIREMENT: does nothing while the folder is up to date.
make_environment() {
    # An environment holds its own path, so it is also made again after a move.
    wanted=$({ pwd -P; echo "$2"; cat pyproject.toml constraints.txt; } | cksum)
    if [ "$(cat "$1/installed" 2>/dev/null)" = "$wanted" ] && [ -x "$1/bin/python" ]; then
        return
    fi
    find_python
    echo "Installing Milaan into $1. This takes a few minutes, and is safe to interrupt." >&2
    # An environment that someone made by hand is added to; our own starts afresh.
    if [ -e "$1/pyvenv.cfg" ] && [ ! -e "$1/disposable" ]; then
        "$python" -m venv "$1"
    else
        "$python" -m venv --clear "$1"
        touch "$1/disposable"
    fi
    # Where mwparserfromhell has no wheel, this builds it without a compiler.
    WITH_EXTENSION=0 "$1/bin/python" -m pip install --disable-pip-version-check \
        --constraint constraints.txt --editable "$2" >&2
    # Written last, so that an interrupted installation is done again.
    echo "$wanted" > "$1/installed"
}
