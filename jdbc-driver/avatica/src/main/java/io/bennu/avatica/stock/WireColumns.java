package io.bennu.avatica.stock;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.session.ResultShape;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The columns of a result, as one kind of client is sent them. */
final class WireColumns {
  final ClientKind client;
  private final ResultShape shape;
  private final WireType[] types;

  WireColumns(ResultShape shape, ClientKind client) {
    this.shape = shape;
    this.client = client;
    types = new WireType[shape.width()];
    Arrays.setAll(types, column -> WireType.ofResult(shape.type(column), client));
  }

  int width() {
    return types.length;
  }

  DataType stored(int column) {
    return shape.type(column);
  }

  WireType sent(int column) {
    return types[column];
  }

  /** A cell as {@link WireType#serial} gives it. */
  @Nullable
  Object serial(Batch batch, int column, int position) {
    Object value = batch.column(column).box(stored(column), position);
    if (value instanceof List<?> elements) {
      if (!client.readsArrays()) {
        return Values.toText(stored(column), elements);
      } else if (client == ClientKind.PYTHON && elements.stream().anyMatch(Objects::isNull)) {
        throw SqlError.UNSUPPORTED.with(
            "An array in column " + shape.column(column).label()
                + " holds a NULL, which python-phoenixdb would read as 0, '' or False."
                + " Use UNNEST, or CAST the array to VARCHAR.");
      }
    }
    return types[column].serial(value);
  }
}
