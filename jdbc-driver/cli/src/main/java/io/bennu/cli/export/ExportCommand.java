package io.bennu.cli.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bennu.cli.Connections;
import io.bennu.cli.Credentials;
import io.bennu.cli.Help;
import io.bennu.cli.JsonRows;
import io.bennu.cli.ResultField;
import io.bennu.cli.Streams;
import io.bennu.cli.Text;
import io.bennu.cli.files.CharacterName;
import io.bennu.cli.files.CsvOutput;
import io.bennu.cli.files.FileFormat;
import io.bennu.cli.files.OutputFile;
import io.bennu.cli.files.Progress;
import io.bennu.cli.files.TableNames;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Streams a result into a file. */
@Command(
    name = "export",
    sortOptions = false,
    description = "Writes a query's rows as CSV, TSV or JSON Lines, which load reads back.")
public final class ExportCommand implements Callable<Integer> {

  private static final char UNREADABLE = (char) 0xFFFD;
  private static final int PROGRESS_ROWS = 1_024;
  private static final Pattern OTHER_KINDS =
      Pattern.compile("(?i).*\\.(xlsx?|ods|parquet|zip|bz2|xz|zst)");

  private final Streams streams;

  @Parameters(index = "0", paramLabel = "URL", description = Connections.URL_FORMS)
  String url = "";

  @Parameters(index = "1", paramLabel = "QUERY", description = "A query, or a table's name.")
  String query = "";

  @Parameters(
      index = "2",
      paramLabel = "FILE",
      description = "Gzipped if it ends in .gz; - for standard output.")
  String file = "";

  @Option(
      names = "--format",
      paramLabel = "csv|tsv|jsonl",
      description = "By default, what the file's extension says, or else csv.")
  @Nullable
  FileFormat format;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      converter = CharacterName.class,
      description = "In place of the comma or tab.")
  @Nullable
  Character separator;

  @Option(names = "--null", paramLabel = "TEXT", description = "For NULL; nothing by default.")
  String nullText = "";

  @Option(names = "--no-header", description = "Leave out the row of names.")
  boolean noHeader;

  @Option(
      names = "--spreadsheet",
      description = "For Excel and the like: text is kept from running as a formula.")
  boolean spreadsheet;

  @Mixin
  Progress progress;

  @Mixin
  Credentials credentials;

  @Mixin
  Help help = new Help();

  @Spec
  @Nullable
  CommandSpec spec;

  public ExportCommand(Streams streams) {
    this.streams = streams;
    credentials = new Credentials(streams);
    progress = new Progress(streams);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    checkOptions();
    if (query.indexOf(UNREADABLE) >= 0) {
      throw misuse("the query has characters that this locale cannot read. Set LC_ALL=C.UTF-8");
    }
    String sql = TableNames.isName(query) ? "SELECT * FROM " + query : query;
    try (Connection connection = credentials.open(url);
        Statement statement = connection.createStatement()) {
      if (file.equals("-")) {
        write(statement.executeQuery(sql), streams.out(), done -> {});
        streams.out().flush();
      } else {
        long rows = save(statement, sql);
        streams.out().write("Exported " + Text.count(rows, "row") + " to " + file + ".\n");
        streams.out().flush();
      }
    }
    return ExitCode.OK;
  }

  private FileFormat format() {
    return format != null ? format : FileFormat.named(file).orElse(FileFormat.CSV);
  }

  private void checkOptions() {
    char between = requireNonNullElse(separator, format() == FileFormat.TSV ? '\t' : ',');
    if (format() == FileFormat.JSONL
        && (spreadsheet || noHeader || separator != null || !nullText.isEmpty())) {
      throw misuse("--separator, --null, --no-header and --spreadsheet are for CSV and TSV");
    } else if (OTHER_KINDS.matcher(file).matches()) {
      throw misuse("the file would be text, which its name denies. End it in .csv, .tsv or .jsonl,"
          + " and then .gz if you like. For Excel, add --spreadsheet");
    } else if (between == '"' || between == '#') {
      throw misuse("--separator cannot be " + between);
    } else if (nullText.chars().anyMatch(c -> c == between || "\"#\r\n".indexOf(c) >= 0)) {
      throw misuse("--null cannot hold the separator, a quote, a # or a line end");
    }
    separator = between;
  }

  private ParameterException misuse(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }

  private long save(Statement statement, String sql) throws IOException, SQLException {
    try (OutputFile output = new OutputFile(new File(file));
        Progress.Bar bar = progress.rows("Exporting", -1)) {
      long rows = write(statement.executeQuery(sql), output.writer(), bar);
      output.finish();
      return rows;
    }
  }

  private long write(ResultSet result, Writer out, Progress.Bar bar)
      throws IOException, SQLException {
    List<ResultField> fields = ResultField.of(result.getMetaData());
    if (format() == FileFormat.JSONL) {
      try (JsonRows json = new JsonRows(fields, out, true)) {
        return copy(result, bar, row -> {
          json.write(row);
          json.writeRaw("\n");
        });
      }
    }
    if (spreadsheet) {
      out.write(Text.BYTE_ORDER_MARK);
    }
    var style = new CsvOutput.Style(requireNonNull(separator), '"', nullText, spreadsheet);
    CsvRows csv = new CsvRows(fields, out, style);
    if (!noHeader) {
      csv.writeHeader();
    }
    long rows = copy(result, bar, csv::write);
    if (csv.blankRows() > 0) {
      progress.println("With nothing but NULLs, " + Text.count(csv.blankRows(), "row")
          + " came out blank, which load skips. To keep them, use --null or JSON Lines.");
    }
    return rows;
  }

  private interface RowWriter {
    void write(ResultSet row) throws IOException, SQLException;
  }

  private static long copy(ResultSet result, Progress.Bar bar, RowWriter writer)
      throws IOException, SQLException {
    long rows = 0;
    while (result.next()) {
      writer.write(result);
      if (++rows % PROGRESS_ROWS == 0) {
        bar.stepTo(rows);
      }
    }
    bar.stepTo(rows);
    return rows;
  }
}
