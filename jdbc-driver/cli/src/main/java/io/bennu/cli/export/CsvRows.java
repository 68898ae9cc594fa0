package io.bennu.cli.export;

import io.bennu.cli.ResultField;
import io.bennu.cli.files.CsvOutput;
import io.bennu.cli.files.Formulas;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a result as delimited text. */
final class CsvRows {
  private final List<ResultField> fields;
  private final CsvOutput.Style style;
  private final CsvOutput csv;
  private final List<@Nullable String> values = new ArrayList<>();
  private long blankRows;

  CsvRows(List<ResultField> fields, Writer out, CsvOutput.Style style) {
    this.fields = fields;
    this.style = style;
    csv = new CsvOutput(out, style);
  }

  void writeHeader() {
    csv.header(fields.stream().map(field -> guarded(field.name())).toList());
  }

  void write(ResultSet row) throws SQLException {
    values.clear();
    boolean blank = style.nullText().isEmpty();
    for (ResultField field : fields) {
      String text = row.getString(field.index());
      blank &= text == null;
      values.add(text == null || isSafeNumber(field, text) ? text : guarded(text));
    }
    if (blank) {
      markRow();
    }
    csv.row(values);
  }

  /** The rows that could not be told from a blank line. */
  long blankRows() {
    return blankRows;
  }

  /** Where an empty value does not exist, {@code ""} is NULL too, and makes the row show. */
  private void markRow() {
    for (ResultField field : fields) {
      boolean canBeEmpty = switch (field.type()) {
        case CHAR, VARCHAR, BINARY, VARBINARY -> true;
        default -> false;
      };
      if (!canBeEmpty) {
        values.set(field.index() - 1, "");
        return;
      }
    }
    blankRows++;
  }

  private static boolean isSafeNumber(ResultField field, String text) {
    return field.isNumber() && !text.equals("-Infinity");
  }

  private String guarded(String text) {
    return style.spreadsheet() ? Formulas.guard(text) : text;
  }
}
