package io.bennu.bundle;

import static io.bennu.bundle.Processes.CHECKOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Types at the shell, on a pseudo-terminal that util-linux's {@code script} makes. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class ShellIT {
  private static final String SCRIPT = "'" + CHECKOUT.resolve("bennu") + "'";
  private static final String JAR = "'" + Processes.JAVA + "' -jar '" + Processes.JAR + "'";
  private static final String UP = "\033OA";
  private static final String LEFT = "\033OD";
  private static final String CTRL_C = "\003";
  private static final String CTRL_D = "\004";

  @TempDir
  Path dir;

  private Processes processes;
  private Process terminal;

  @BeforeEach
  void prepare() {
    processes = new Processes(dir);
  }

  @AfterEach
  void stop() {
    processes.close();
  }

  @Test
  void editsCompletesAndRemembers() throws Exception {
    open(JAR + " sql jdbc:bennu:file:data");
    readTo("bennu> ");
    type("CREATE TABLE tides (port VARCHAR PRIMARY KEY,\r", "-> ");
    assertThat(enter("\"Sea level\" INTEGER, height DOUBLE);")).containsPattern("Time: .* ms");
    assertThat(enter("UPSERT INTO tides VALUES ('a;!\\', 7, 2.5);")).contains("1 row changed");
    assertThat(enter("sel\t* from ti\tt where t.he\t> 0 and \"S\t= 7;"))
        .contains("a;!\\ |         7 |    2.5");
    assertThat(enter("\\desc\tti\t")).containsPattern("Sea level +\\| INTEGER");
    assertThat(enter("DESCRIBE tides;")).containsPattern("Sea level +\\| INTEGER");
    assertThat(enter("SELECT nothing;")).contains("Error: Column NOTHING", "42S22");
    assertThat(enter("SELECT 6 * ;" + LEFT + "7")).contains("42\r\n(1 row)");
    type(CTRL_D, "");
    assertThat(terminal.waitFor()).isZero();

    open(SCRIPT + " sql jdbc:bennu:file:data");
    readTo("bennu> ");
    assertThat(enter(UP)).contains("42\r\n(1 row)");
    type("quit\r", "");
    assertThat(terminal.waitFor()).isZero();
    assertThat(Files.getPosixFilePermissions(dir.resolve(".bennu")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void ctrlCStopsTheQueryAndKeepsTheTransaction() throws Exception {
    open(SCRIPT + " sql jdbc:bennu:mem:a");
    readTo("bennu> ");
    enter("CREATE TABLE t (k INTEGER PRIMARY KEY);");
    type("BEGIN; UPSERT INTO t VALUES (41);\r", "bennu*> ");
    type(
        "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 500)"
            + " SELECT a.n AS endless FROM r a, r b, r c, r d; DELETE FROM t;\r",
        "---\r\n");
    assertThat(type(CTRL_C, "bennu*> ")).contains("57014");
    for (int i = 0; i < 20; i++) {
      type("DELETE FROM t", "FROM t");
      type(CTRL_C, "bennu*> ");
      assertThat(type("SELECT k + 1 FROM t;\r", "bennu*> ")).contains("42\r\n");
    }
    type(CTRL_D, "The open transaction was rolled back.");
    assertThat(terminal.waitFor()).isZero();
  }

  @Test
  void controlCharactersReachAPipeButNotATerminal() throws Exception {
    Files.writeString(dir.resolve("q.sql"), "SELECT 'x\033]0;\007\u009b' AS v");
    String query = SCRIPT + " sql jdbc:bennu:mem:a --format csv < q.sql";
    open(query + "; " + query + " > saved");

    assertThat(Processes.output(terminal, 0)).isEqualTo("V\r\nx\\x1b]0;\\x07\\x9b\r\n");
    assertThat(dir.resolve("saved")).usingCharset(UTF_8).hasContent("V\nx\033]0;\007\u009b\n");
  }

  @Test
  void passwordsAreTypedUnseen() throws Exception {
    String password = " hush! \\ 100%";
    open(SCRIPT + " secure --data data --host localhost && " + SCRIPT
        + " sql jdbc:bennu:file:data --user admin -e 'SELECT CURRENT_USER' > saved");
    readTo("New password for admin: ");
    String shown = type(password + "\r", "The same again: ")
        + type(password + "\r", "Password for admin: ")
        + type(password + "\r", "\n");

    assertThat(terminal.waitFor()).isZero();
    assertThat(shown).contains("Made the user admin").doesNotContain("hush");
    assertThat(dir.resolve("saved")).content(UTF_8).containsIgnoringCase("admin");
    Files.writeString(dir.resolve("password"), password);
    open(SCRIPT + " sql jdbc:bennu:file:data --user admin --password-file password -e 'SELECT 7'");
    assertThat(Processes.output(terminal, 0)).contains("7");
  }

  private void open(String command) throws IOException {
    String shell = "export TERM=xterm; stty rows 50 cols 200; ";
    terminal = processes.start(
        "env",
        // A build that runs in the background ignores Ctrl-C, and its children would inherit that.
        "--default-signal=INT",
        "SHELL=/bin/bash",
        "script",
        "--quiet",
        "--flush",
        "--return",
        "--command",
        shell + command,
        "/dev/null");
  }

  /** What is shown from these keys and Enter up to the next prompt. */
  private String enter(String keys) throws IOException {
    return type(keys + "\r", "\n") + readTo("bennu> ");
  }

  private String type(String keys, String awaited) throws IOException {
    terminal.getOutputStream().write(keys.getBytes(UTF_8));
    terminal.getOutputStream().flush();
    return readTo(awaited);
  }

  private String readTo(String awaited) throws IOException {
    StringBuilder shown = new StringBuilder();
    while (shown.indexOf(awaited, shown.length() - awaited.length()) < 0) {
      int c = terminal.inputReader(UTF_8).read();
      assertThat(c).as(() -> "The terminal closed after: " + shown).isNotNegative();
      shown.append((char) c);
    }
    return shown.toString();
  }
}
