package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "load",
    description = {
      "Loads a CSV file into a table: every row, or none.",
      "The file has a header of column names, or is in the table's column order."
    })
final class LoadCommand implements Callable<Integer> {
  static final class Separator implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (text.equals("tab")) {
        return '\t';
      }
      if (text.length() != 1 || "\"\r\n".contains(text)) {
        throw new TypeConversionException("give 'tab', or one character other than a quote");
      }
      return text.charAt(0);
    }
  }

  /** How far down a header is looked for, under a title that was taken for data. */
  private static final int TITLE_ROWS = 50;

  private final Streams streams;

  @Parameters(index = "0", paramLabel = "URL", description = Connections.URL_FORMS)
  String url = "";

  @Parameters(index = "1", paramLabel = "TABLE", description = "An existing table.")
  String table = "";

  @Parameters(index = "2", paramLabel = "FILE", description = "The CSV file.")
  File file = new File("");

  @Option(names = "--no-header", description = "The first row is data, whatever it holds.")
  boolean noHeader;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      converter = Separator.class,
      description = "By default, whichever of comma, semicolon, tab and | fits the table.")
  @Nullable
  Character separator;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "For a file with no byte order mark; UTF-8 by default.")
  Charset encoding = UTF_8;

  @Mixin
  Help help = new Help();

  LoadCommand(Streams streams) {
    this.streams = streams;
  }

  /** On a failure, closing the connection discards the transaction. */
  @Override
  public Integer call() throws IOException, SQLException {
    try (InputStream in = new FileInputStream(file);
        Connection connection = Connections.open(url)) {
      LoadTarget target = LoadTarget.find(connection, table);
      connection.setAutoCommit(false);
      long rows;
      try {
        rows = load(connection, target, Text.reader(in, encoding));
      } catch (BennuException e) {
        throw Failures.at(file.getPath(), e);
      }
      connection.commit();
      streams.out().write("Loaded " + Text.count(rows, "row") + " into " + table + ".\n");
      streams.out().flush();
    }
    return ExitCode.OK;
  }

  private long load(Connection connection, LoadTarget target, BufferedReader text)
      throws IOException, SQLException {
    CsvFile csv = CsvFile.open(text, separator, target::fit);
    if (csv.isPadded()) {
      streams
          .err()
          .println(
              "The first row has a space after each separator, so spaces around values are dropped.");
    }
    Optional<CsvRow> first = csv.next();
    if (first.isEmpty()) {
      return 0;
    }
    CsvRow top = first.get();
    boolean header = !noHeader && target.isHeader(top);
    List<TableColumn> columns = header ? target.columnsOf(top) : target.columns();
    boolean guessed = !header && !noHeader;
    if (guessed) {
      streams.err().println(noHeaderNotice(top, columns));
    }
    try (PreparedStatement upsert = connection.prepareStatement(target.upsert(columns))) {
      RowLoader loader = new RowLoader(upsert, columns, file.getPath());
      long rows = 0;
      for (var row = header ? csv.next() : first; row.isPresent(); row = csv.next(), rows++) {
        if (header && row.get().fields().equals(top.fields())) {
          throw misplacedHeader(row.get(), "The header is repeated here. Remove the line.");
        }
        if (guessed && rows < TITLE_ROWS && target.isWholeHeader(row.get())) {
          throw misplacedHeader(
              row.get(), "This is a header. Remove the lines above it, or add --no-header.");
        }
        loader.add(row.get());
      }
      loader.flush();
      return rows;
    }
  }

  private SQLException misplacedHeader(CsvRow row, String message) {
    return Failures.at(row.place(file.getPath()), SqlError.BAD_ARGUMENT.with(message));
  }

  private static String noHeaderNotice(CsvRow top, List<TableColumn> columns) {
    return Text.visible(
        "Line %s is not a header of column names, so it is read as data, in the order %s."
            .formatted(top.line(), TableColumn.names(columns)));
  }
}
