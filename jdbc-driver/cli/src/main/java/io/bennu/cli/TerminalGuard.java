package io.bennu.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Spells out control characters, other than line ends and tabs, on their way to a terminal. A file
 * or a pipe gets the text as it is.
 */
final class TerminalGuard extends Writer {
  private final Writer out;
  private final BooleanSupplier askIfTerminal;

  /** Unknown until the first control character. */
  private @Nullable Boolean terminal;

  TerminalGuard(Writer out, BooleanSupplier askIfTerminal) {
    this.out = out;
    this.askIfTerminal = askIfTerminal;
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    int end = offset + length;
    int written = offset;
    for (int i = offset; i < end; i++) {
      char c = text[i];
      if (Text.isControl(c) && c != '\n' && c != '\t' && isTerminal()) {
        out.write(text, written, i - written);
        out.write(c == '\r' && i + 1 < end && text[i + 1] == '\n' ? "" : Text.spell(c));
        written = i + 1;
      }
    }
    out.write(text, written, end - written);
  }

  private boolean isTerminal() {
    if (terminal == null) {
      terminal = askIfTerminal.getAsBoolean();
    }
    return terminal;
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
