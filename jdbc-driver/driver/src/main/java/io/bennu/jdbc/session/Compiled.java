package io.bennu.jdbc.session;

import io.bennu.api.type.DataType;
import java.util.List;

/** A statement that a {@link Backend} has prepared, and that only it can run. */
public interface Compiled {
  /** The types of the question marks that the user wrote. */
  List<DataType> parameterTypes();

  boolean returnsRows();

  /** Whether it writes rows. */
  boolean isWrite();

  /** Says how many rows of its next results will be read, with 0 for all. It is only a hint. */
  default void setMaxRows(long rows) {}
}
