package io.bennu.api.mapping;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Mapping;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.BennuException;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a raw cell the {@link Cells#TEXT} of its mapped type, so that a number reads as one. */
final class MappedText {
  private final Map<Ddl.ColumnName, DataType> types = new HashMap<>();
  private final List<Column> read;

  /** The raw batches have these columns, among them the text and the bytes. */
  MappedText(Mapping mapping, List<Column> read) {
    this.read = read;
    for (Column column : mapping.columns()) {
      if (!column.isKey()
          && !Set.of(TypeKind.Category.TEXT, TypeKind.Category.BINARY)
              .contains(column.type().category())) {
        types.put(new Ddl.ColumnName(column.family(), column.name()), column.type());
      }
    }
  }

  Vector of(Batch rows) {
    Vector raw = rows.column(read.indexOf(Cells.TEXT));
    if (types.isEmpty()) {
      return raw;
    }
    @Nullable String[] decoded = new String[rows.size()];
    for (int row = 0; row < rows.rowCount(); row++) {
      decoded[rows.position(row)] = decode(rows, rows.position(row));
    }
    VectorBuilder texts = VectorBuilder.of(DataType.VARCHAR, rows.size());
    for (int position = 0; position < decoded.length; position++) {
      if (decoded[position] == null) {
        texts.append(raw, position);
      } else {
        texts.appendValue(DataType.VARCHAR, decoded[position]);
      }
    }
    return texts.vector();
  }

  /** Bytes that do not fit stay as they are, since CELLS is how a user finds them. */
  private @Nullable String decode(Batch rows, int position) {
    DataType type =
        types.get(new Ddl.ColumnName((String) field(rows, position, Cells.FAMILY), (String)
            field(rows, position, Cells.QUALIFIER)));
    if (type == null) {
      return null;
    }
    try {
      byte[] bytes = (byte[]) field(rows, position, Cells.VALUE);
      return Values.toText(type, PhoenixBytes.decode(type, bytes));
    } catch (BennuException notOfTheType) {
      return null;
    }
  }

  private Object field(Batch rows, int position, Column column) {
    return requireNonNull(rows.column(read.indexOf(column)).box(column.type(), position));
  }
}
