// The server's policy sends every string that would become markup through here. The editor's
// library clears and measures elements that way, and nothing else may.
window.trustedTypes?.createPolicy('default', {
  createHTML: text => (text.includes('<') ? null : text),
});
