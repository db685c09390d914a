// A mailed page has another name, and the replay command must use the one that it has now.
{
  const name = decodeURIComponent(location.pathname.split("/").pop());
  if (location.protocol === "file:" && /^[\p{L}\p{N}_][\p{L}\p{N}_ .,@()-]*$/u.test(name)) {
    for (const place of document.querySelectorAll(".this-file")) {
      place.textContent = /[ ,@()]/.test(name) ? `"${name}"` : name;
    }
  }
}
