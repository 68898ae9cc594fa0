package io.bennu.cli;

import io.bennu.api.error.SqlError;
import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What a shell or a script can say besides SQL, under psql's and sqlline's names. */
enum ShellCommand {
  TABLES("tables dt", "[PATTERN]", "Lists tables and views"),
  DESCRIBE("describe d columns", "TABLE", "Lists a table's columns"),
  INDEXES("indexes di", "[TABLE]", "Lists indexes"),
  SCHEMAS("schemas dn", "", "Lists schemas"),
  RUN("run i", "FILE", "Runs a file of statements"),
  FORMAT("format outputformat", "table|csv|json", "Sets how results are printed"),
  TIMING("timing", "[on|off]", "Shows how long each statement takes"),
  AUTOCOMMIT("autocommit", "on|off", "Sets whether each statement commits by itself"),
  COMMIT("commit", "", "Commits the transaction"),
  ROLLBACK("rollback", "", "Rolls it back"),
  SET("set", "NAME VALUE", "Sets outputformat, timing or autocommit, as in sqlline"),
  HELP("help ? h", "", "Shows this list"),
  QUIT("quit q exit", "", "Leaves, as Ctrl-D does");

  /** With these, sqlline is told not to cut values or hold rows back. Bennu never does. */
  private static final Set<String> ALWAYS_SO = Set.of("maxwidth", "maxcolumnwidth", "incremental");

  private final String names;
  private final String operands;
  private final String purpose;

  ShellCommand(String names, String operands, String purpose) {
    this.names = names;
    this.operands = operands;
    this.purpose = purpose;
  }

  List<String> names() {
    return List.of(names.split(" "));
  }

  static Optional<ShellCommand> named(String name) {
    return Arrays.stream(values())
        .filter(command -> command.names().contains(name.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  /** The line starts with a backslash or {@code !}. */
  static void run(String line, ScriptRunner runner) throws IOException, SQLException {
    String[] words = firstAndRest(line);
    named(words[0].substring(1))
        .orElseThrow(() -> SqlError.UNSUPPORTED.with(
            "There is no command " + words[0] + ". \\help lists the commands."))
        .apply(words[1], runner);
  }

  private void apply(String operand, ScriptRunner runner) throws IOException, SQLException {
    if (operands.isEmpty() && !operand.isEmpty()) {
      throw misused();
    }
    switch (this) {
      case TABLES -> runner.execute(Listings.tables(operand));
      case DESCRIBE ->
        runner.execute(
            operand.isEmpty()
                ? Listings.tables("")
                : Listings.columns(runner.connection(), operand));
      case INDEXES -> runner.execute(Listings.indexes(runner.connection(), operand));
      case SCHEMAS -> runner.execute(Listings.SCHEMAS);
      case RUN -> runner.run(file(operand));
      case FORMAT -> runner.setFormat(format(operand));
      case TIMING -> runner.setTiming(operand.isEmpty() ? !runner.isTiming() : isOn(operand));
      case AUTOCOMMIT -> runner.setAutoCommit(isOn(operand));
      case COMMIT, ROLLBACK -> runner.execute(name());
      case SET -> set(firstAndRest(operand), runner);
      case HELP -> runner.say(help());
      case QUIT -> runner.quit();
    }
  }

  private static void set(String[] setting, ScriptRunner runner) throws IOException, SQLException {
    if (!ALWAYS_SO.contains(setting[0].toLowerCase(Locale.ROOT))) {
      named(setting[0])
          .filter(Set.of(FORMAT, TIMING, AUTOCOMMIT)::contains)
          .orElseThrow(() -> SqlError.UNSUPPORTED.with("There is no setting '" + setting[0]
              + "'. The settings are outputformat, timing and autocommit."))
          .apply(setting[1], runner);
    }
  }

  private static String[] firstAndRest(String text) {
    String[] parts = text.strip().split("\\s+", 2);
    return new String[] {parts[0], parts.length > 1 ? parts[1] : ""};
  }

  private File file(String operand) {
    if (operand.isEmpty()) {
      throw misused();
    }
    return new File(operand.replaceFirst("^(['\"])(.*)\\1$", "$2"));
  }

  private Format format(String operand) {
    return Arrays.stream(Format.values())
        .filter(format -> format.name().equalsIgnoreCase(operand))
        .findFirst()
        .orElseThrow(this::misused);
  }

  private boolean isOn(String operand) {
    return switch (operand.toLowerCase(Locale.ROOT)) {
      case "on", "true" -> true;
      case "off", "false" -> false;
      default -> throw misused();
    };
  }

  private RuntimeException misused() {
    return SqlError.SYNTAX.with("Write " + usage() + ".");
  }

  private String usage() {
    return ("\\" + names().get(0) + " " + operands).strip();
  }

  private static String help() {
    StringBuilder help = new StringBuilder();
    for (ShellCommand command : values()) {
      List<String> others = command.names().subList(1, command.names().size());
      String also = others.isEmpty() ? "" : ". Also \\" + String.join(", \\", others);
      help.append("%-23s %s%s\n".formatted(command.usage(), command.purpose, also));
    }
    return help + "A command may start with ! in place of \\. A statement ends with a semicolon.\n";
  }
}
