// The SQL editor, which is Ace.

ace.config.set('useStrictCSP', true);

const names = new Map();

export const editor = ace.edit('editor', {
  mode: 'ace/mode/sql',
  theme: {cssClass: 'ace-bennu'},
  placeholder: 'Write SQL here. Ctrl+Enter runs it, and Ctrl+Space completes a name.',
  textInputAriaLabel: 'SQL',
  enableKeyboardAccessibility: true,
  enableBasicAutocompletion: [{
    identifierRegexps: [/[\w."]/],
    getCompletions: (_editor, _session, _position, _prefix, give) =>
      give(null, [...names].map(([name, kind]) => ({value: name, meta: kind, score: 1}))),
  }, ace.require('ace/ext/language_tools').keyWordCompleter],
  enableMobileMenu: false,
  behavioursEnabled: false,
  highlightActiveLine: false,
  showFoldWidgets: false,
  showPrintMargin: false,
  useWorker: false,
  newLineMode: 'unix',
  wrap: true,
  minLines: 7,
  maxLines: 20,
  tabSize: 2,
  fontSize: 14,
});
editor.renderer.setScrollMargin(10, 10);
// These would load files that the server does not have. The browser's own search takes over.
editor.commands.removeCommands(
  ['find', 'replace', 'gotoline', 'showSettingsMenu', 'openCommandPalette', 'goToNextError', 'goToPreviousError']);

/** Offers names, as SQL has them, for completion. */
export function learnNames(kind, more) {
  more.forEach(name => names.set(name, kind));
}

/** The selection, or else everything, and where that starts. */
export function textToRun() {
  const text = editor.getSelectedText();
  return text.trim() === ''
    ? {text: editor.getValue(), offset: 0}
    : {text, offset: editor.session.doc.positionToIndex(editor.getSelectionRange().start)};
}

let marker;

export function markFailure(start, end) {
  const {doc} = editor.session;
  const range = ace.Range.fromPoints(doc.indexToPosition(start), doc.indexToPosition(end));
  marker = editor.session.addMarker(range, 'failed', 'text');
  editor.scrollToLine(range.start.row, true);
}

export const clearFailure = () => editor.session.removeMarker(marker);

editor.on('change', clearFailure);

/** Replaces some text so that undo cannot bring it back. */
export function erase(start, length, replacement) {
  const text = editor.getValue();
  editor.session.setValue(text.slice(0, start) + replacement + text.slice(start + length));
}

/** Adds text at the end and selects it, so that it alone runs next and nothing typed is lost. */
export function propose(text) {
  const old = editor.getValue();
  editor.navigateFileEnd();
  editor.insert(old.trim() === '' ? '' : '\n\n');
  const start = editor.getCursorPosition();
  const end = editor.session.insert(start, text);
  editor.selection.setRange(ace.Range.fromPoints(start, end));
  editor.focus();
}
