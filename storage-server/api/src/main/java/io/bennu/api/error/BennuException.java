package io.bennu.api.error;

import org.jspecify.annotations.Nullable;

/** A failure with a message meant for users. Make one with {@link SqlError#with}. */
public final class BennuException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlError error;

  BennuException(SqlError error, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.error = error;
  }

  public SqlError error() {
    return error;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** The same failure, told about {@code place}: "Column T.C: " and then the message. */
  public BennuException at(String place) {
    return new BennuException(error, place + ": " + getMessage(), getCause());
  }

  /**
   * Is serialized as a class of the JDK. The driver's jar hides its own classes, so a receiver such
   * as Spark could not read the SQLException that this caused.
   */
  private Object writeReplace() {
    RuntimeException plain = new RuntimeException(getMessage());
    plain.setStackTrace(getStackTrace());
    return plain;
  }
}
