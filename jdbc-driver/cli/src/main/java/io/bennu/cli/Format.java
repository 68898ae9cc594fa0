package io.bennu.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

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
    JsonFactory factory = JsonFactory.builder()
        .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
        .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
        .build();
    List<String> keys = distinctNames(fields);
    try (JsonGenerator json = factory.createGenerator(out).setRootValueSeparator(null)) {
      json.writeRaw('[');
      for (String separator = "\n"; result.next(); separator = ",\n") {
        json.writeRaw(separator);
        json.writeStartObject();
        for (ResultField field : fields) {
          json.writeFieldName(keys.get(field.index() - 1));
          writeValue(json, field, result);
        }
        json.writeEndObject();
      }
      json.writeRaw("\n]\n");
    }
  }

  private static void writeValue(JsonGenerator json, ResultField field, ResultSet result)
      throws IOException, SQLException {
    String text = result.getString(field.index());
    if (text == null) {
      json.writeNull();
    } else if (field.isJson()) {
      // In valid JSON a line break is never inside a string.
      json.writeRawValue(text.replaceAll("[\r\n]", " "));
    } else if (field.isBoolean()) {
      json.writeBoolean(result.getBoolean(field.index()));
    } else if (field.isNumber() && !text.equals("NaN") && !text.endsWith("Infinity")) {
      json.writeNumber(text);
    } else {
      json.writeString(text);
    }
  }

  /** A JSON reader would keep only one of two equal keys. */
  private static List<String> distinctNames(List<ResultField> fields) {
    Set<String> names = new LinkedHashSet<>();
    for (ResultField field : fields) {
      String name = field.name();
      for (int n = 2; !names.add(name); n++) {
        name = field.name() + "_" + n;
      }
    }
    return List.copyOf(names);
  }
}
