// A frame's sessionStorage belongs to one tab under one platform, and needs no cookie.
const login = document.getElementById("login");
const onward = document.querySelector("form[data-onward]");

if (login) {
  const { state, proof, address } = login.dataset;
  try {
    sessionStorage.setItem(state, proof);
    location.replace(address);
  } catch {
    document.getElementById("waiting").hidden = true;
    login.hidden = false;
  }
}

if (onward?.elements.proof) {
  const { state, proof } = onward.elements;
  try {
    proof.value = sessionStorage.getItem(state.value) ?? "";
    sessionStorage.removeItem(state.value);
  } catch {
    // The server says that the launch did not begin here.
  }
}

onward?.submit();
