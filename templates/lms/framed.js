"use strict";
addEventListener("DOMContentLoaded", () => document.querySelector("form[data-send]")?.submit());
addEventListener("click", (event) => {
  if (event.target.matches("[data-close]")) (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
