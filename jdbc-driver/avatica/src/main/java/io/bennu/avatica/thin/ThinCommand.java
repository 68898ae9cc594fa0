package io.bennu.avatica.thin;

import static java.util.Objects.requireNonNull;

import io.bennu.api.type.DataType;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.planner.ResultColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that a server has described, with the columns that it last returned. */
final class ThinCommand implements Compiled {
  final Call.Text text;
  private final Reply.Description description;
  private @Nullable ResultShape shape;
  private long shapeNumber;
  private long maxRows;

  ThinCommand(Call.Text text, Reply.Description description) {
    this.text = text;
    this.description = description;
  }

  Call.Run run(boolean query, Parameters bound) {
    int unset = bound.firstUnset();
    @Nullable Object[] values = new Object[unset >= 0 ? unset : bound.rowCount() * bound.width()];
    Arrays.setAll(values, bound::value);
    return new Call.Run(text, query, bound.rowCount(), Arrays.asList(values), shapeNumber, maxRows);
  }

  ResultShape shapeOf(Reply.Result result) {
    List<ResultColumn> columns = result.columns();
    if (columns != null) {
      shape = new ResultShape(columns);
      shapeNumber = result.shape();
    }
    return requireNonNull(shape);
  }

  @Override
  public List<DataType> parameterTypes() {
    return description.parameterTypes();
  }

  @Override
  public boolean returnsRows() {
    return description.returnsRows();
  }

  @Override
  public void setMaxRows(long rows) {
    maxRows = rows;
  }

  @Override
  public boolean isWrite() {
    return description.isWrite();
  }
}
