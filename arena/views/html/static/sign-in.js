// A sign-in link ends with its token. That goes into the form, and out of the address bar.
"use strict";

{
  const takeToken = () => {
    if (!location.hash.startsWith("#arena_")) return;
    document.getElementById("token").value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    document.getElementById("go").focus();
  };
  addEventListener("hashchange", takeToken);
  takeToken();
}
