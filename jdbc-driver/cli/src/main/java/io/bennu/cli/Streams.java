package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.Predicate;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** Standard input, output and error. Whoever writes to the output flushes it. */
public final class Streams {
  /** JLine's way to a terminal that needs neither Java 22 nor another process. */
  private static final String TERMINAL_PROVIDER = "jni";

  private final InputStream in;
  private final Writer out;
  private final PrintWriter err;
  private final Predicate<SystemStream> isTerminal;

  Streams(InputStream in, OutputStream out, OutputStream err, Predicate<SystemStream> isTerminal) {
    this.in = in;
    this.out = new BufferedWriter(
        new TerminalGuard(new OutputStreamWriter(out, UTF_8), this::outIsTerminal));
    this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
    this.isTerminal = isTerminal;
  }

  static Streams ofProcess() {
    // System.out would hide a full disk or a closed pipe.
    return new Streams(
        System.in, new FileOutputStream(FileDescriptor.out), System.err, Streams::askSystem);
  }

  public InputStream in() {
    return in;
  }

  /** Standard output as UTF-8. If it is a terminal, control characters are spelt out. */
  public Writer out() {
    return out;
  }

  public PrintWriter err() {
    return err;
  }

  public boolean inIsTerminal() {
    return isTerminal.test(SystemStream.Input);
  }

  public boolean outIsTerminal() {
    return isTerminal.test(SystemStream.Output);
  }

  public boolean errIsTerminal() {
    return isTerminal.test(SystemStream.Error);
  }

  /** The keyboard, with standard output if that is a terminal, and otherwise standard error. */
  static Terminal openTerminal() throws IOException {
    // Or one Ctrl-C at the prompt is both a key and a signal, and may drop the next input too.
    System.setProperty(TerminalBuilder.PROP_SOFTWARE_SIGNALS, "false");
    // Each probe of the terminal's abilities would wait for an answer, and eat keys typed ahead.
    return TerminalBuilder.builder()
        .provider(TERMINAL_PROVIDER)
        .system(true)
        .systemOutput(TerminalBuilder.SystemOutput.SysOutOrSysErr)
        .encoding(UTF_8)
        .graphemeCluster(false)
        .build();
  }

  /** This loads a native library, so it is put off until the answer matters. */
  private static boolean askSystem(SystemStream stream) {
    try {
      return TerminalProvider.load(TERMINAL_PROVIDER).isSystemStream(stream);
    } catch (IOException e) {
      // JLine has no library for this platform.
      return false;
    }
  }
}
