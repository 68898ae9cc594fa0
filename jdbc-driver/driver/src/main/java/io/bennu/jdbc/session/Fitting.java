package io.bennu.jdbc.session;

import io.bennu.api.error.BennuException;
import io.bennu.api.type.DataType;
import java.util.List;

/**
 * Chooses the variant of a command that its values need. The {@link ParameterCasts} rest on the
 * types of the command's parameters, which DDL may have changed since it was planned.
 */
record Fitting(Session session, Commands commands, boolean phoenixMode) {
  /** The command itself if it needs no casts. */
  Command fit(Command command, Parameters rows) {
    String text = ParameterCasts.textFor(command, rows, phoenixMode);
    if (text == null) {
      return command;
    }
    synchronized (session) {
      return variant(command, text, rows);
    }
  }

  private Command variant(Command command, String text, Parameters rows) {
    try {
      Command variant = commands.resolve(text, command.schema);
      variant.returnsOnlyKeys = command.returnsOnlyKeys;
      variant.written = command;
      return variant;
    } catch (BennuException e) {
      List<DataType> planned = command.parameterTypes();
      commands.confirmed(command);
      if (command.parameterTypes().equals(planned)) {
        throw e;
      }
      return fit(command, rows);
    }
  }

  /**
   * What to run instead of a command that failed for want of today's casts. Otherwise it throws.
   */
  Command afterFailure(Command failed, Parameters rows, BennuException failure) {
    String state = failure.error().sqlState();
    boolean ofTypes = rows.width() > 0 && (state.startsWith("22") || state.startsWith("42"));
    Command other = ofTypes ? fit(failed.written, rows) : failed;
    if (other.sql.equals(failed.sql)) {
      throw failure;
    }
    other.maxRows = failed.maxRows;
    return other;
  }
}
