package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = {
      "Runs SQL statements, and stops at the first error.",
      "With neither -e nor -f, it reads standard input."
    })
final class SqlCommand implements Callable<Integer> {
  /** One {@code -e} or one {@code -f}. */
  static final class Source {
    @Option(names = "-e", paramLabel = "SQL", description = "Statements, separated by semicolons.")
    String sql = "";

    @Option(names = "-f", paramLabel = "FILE", description = "A UTF-8 file of statements.")
    @Nullable
    File file;
  }

  /** What Java makes of an argument's bytes that are not text in the locale. */
  private static final char REPLACEMENT = (char) 0xFFFD;

  private final Streams streams;

  @Parameters(paramLabel = "URL", description = Connections.URL_FORMS)
  String url = "";

  @ArgGroup(multiplicity = "0..*")
  List<Source> sources = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "How to print results; table by default.")
  Format format = Format.TABLE;

  @Mixin
  Help help = new Help();

  SqlCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    try (Connection connection = Connections.open(url);
        Statement statement = connection.createStatement()) {
      if (sources.isEmpty()) {
        run(statement, "standard input", Text.reader(streams.in(), UTF_8));
      }
      for (Source source : sources) {
        run(statement, source);
      }
    }
    return ExitCode.OK;
  }

  private void run(Statement statement, Source source) throws IOException, SQLException {
    File file = source.file;
    if (file != null) {
      try (InputStream in = new FileInputStream(file)) {
        run(statement, file.getPath(), Text.reader(in, UTF_8));
      }
    } else if (source.sql.indexOf(REPLACEMENT) < 0) {
      run(statement, "-e", new BufferedReader(new StringReader(source.sql)));
    } else {
      throw SqlError.BAD_CAST.with(
          "-e has characters that this locale cannot read. Set LC_ALL=C.UTF-8, or use -f.");
    }
  }

  private void run(Statement statement, String name, BufferedReader text)
      throws IOException, SQLException {
    Script script = new Script(text);
    for (var entry = script.next(); entry.isPresent(); entry = script.next()) {
      try {
        execute(statement, entry.get().sql());
      } catch (SQLException | BennuException e) {
        throw Failures.at(name + ", statement at line " + entry.get().line(), e);
      }
    }
  }

  private void execute(Statement statement, String sql) throws IOException, SQLException {
    Text.requireDecoded(sql, "Save it as UTF-8.");
    if (statement.execute(sql)) {
      try (ResultSet result = statement.getResultSet()) {
        format.print(result, streams.out());
      }
    } else if (format == Format.TABLE && statement.getUpdateCount() > 0) {
      streams.err().println(Text.count(statement.getUpdateCount(), "row") + " changed");
    }
  }
}
