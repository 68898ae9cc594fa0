package io.bennu.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The ways to print a result. Each writes rows as they arrive, in constant memory. */
enum Format {
  TABLE,
  CSV,
  JSON;

  void print(ResultSet result, Writer out) throws IOException, SQLException {
    List<ResultField> fields = ResultField.of(result.getMetaData());
    switch (this) {
      case TABLE -> new TextTable(fields, out).print(result);
      case CSV -> printCsv(fields, result, out);
      case JSON -> printJson(fields, result, out);
    }
    out.flush();
  }

  /** NULL is an empty field and an empty string is {@code ""}, as {@code load} reads them. */
  private static void printCsv(List<ResultField> fields, ResultSet result, Writer out)
      throws SQLException {
    CsvWriter csv = CsvWriter.builder()
        .lineDelimiter(LineDelimiter.LF)
        .quoteStrategy(QuoteStrategies.EMPTY)
        .bufferSize(0)
        .build(out);
    csv.writeRecord(fields.stream().map(ResultField::name).toList());
    while (result.next()) {
      CsvWriter.CsvWriterRecord record = csv.writeRecord();
      for (ResultField field : fields) {
        record.writeField(result.getString(field.index()));
      }
      record.endRecord();
    }
  }

  /** An array with an object on each line. After an error it stays open, and so is not valid. */
  private static void printJson(List<ResultField> fields, ResultSet result, Writer out)
      throws IOException, SQLException {
    try (JsonRows json = new JsonRows(fields, out, false)) {
      json.writeRaw("[");
      for (String separator = "\n"; result.next(); separator = ",\n") {
        json.writeRaw(separator);
        json.write(result);
      }
      json.writeRaw("\n]\n");
    }
  }
}
