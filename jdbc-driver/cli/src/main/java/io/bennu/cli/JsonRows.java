package io.bennu.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Writes each row of a result as a JSON object on one line. The caller separates them. */
public final class JsonRows implements Closeable {
  private static final JsonFactory JSON = JsonFactory.builder()
      .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
      .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
      .build();

  private final List<ResultField> fields;
  private final List<String> keys;
  private final JsonGenerator json;
  private final boolean exact;

  /**
   * @param exact whether a JSON value that would not read back from the row letter for letter is
   *     written as a string that holds its text
   */
  public JsonRows(List<ResultField> fields, Writer out, boolean exact) throws IOException {
    this.fields = fields;
    this.exact = exact;
    keys = keys(fields.stream().map(ResultField::name).toList());
    json = JSON.createGenerator(out).setRootValueSeparator(null);
  }

  /** Numbers the names that repeat, as a JSON reader would keep only one of two equal keys. */
  public static List<String> keys(List<String> names) {
    Set<String> keys = new LinkedHashSet<>();
    for (String name : names) {
      String key = name;
      for (int n = 2; !keys.add(key); n++) {
        key = name + "_" + n;
      }
    }
    return List.copyOf(keys);
  }

  public void writeRaw(String text) throws IOException {
    json.writeRaw(text);
  }

  public void write(ResultSet row) throws IOException, SQLException {
    json.writeStartObject();
    for (ResultField field : fields) {
      json.writeFieldName(keys.get(field.index() - 1));
      writeValue(field, row);
    }
    json.writeEndObject();
  }

  private void writeValue(ResultField field, ResultSet row) throws IOException, SQLException {
    String text = row.getString(field.index());
    if (text == null) {
      json.writeNull();
    } else if (field.isJson() && (!exact || nestsExactly(text))) {
      // In valid JSON a line break is never inside a string.
      json.writeRawValue(text.replace('\r', ' ').replace('\n', ' '));
    } else if (field.isBoolean()) {
      json.writeBoolean(row.getBoolean(field.index()));
    } else if (field.isNumber() && !text.equals("NaN") && !text.endsWith("Infinity")) {
      json.writeNumber(text);
    } else {
      json.writeString(text);
    }
  }

  private static boolean nestsExactly(String text) {
    return text.equals(text.strip())
        && !text.startsWith("\"")
        && !text.equals("null")
        && text.indexOf('\n') < 0
        && text.indexOf('\r') < 0;
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
