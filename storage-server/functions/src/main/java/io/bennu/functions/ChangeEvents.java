package io.bennu.functions;

import static io.bennu.functions.Parameter.ANY;
import static io.bennu.functions.Parameter.TEXT;

import com.fasterxml.jackson.core.JsonGenerator;
import io.bennu.api.catalog.ChangeCapture.Scope;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.ChangeColumns.Operation;
import io.bennu.api.type.DataType;
import io.bennu.api.type.JsonText;
import io.bennu.api.type.Values;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Writes a change as the JSON event of Phoenix's CDC. The arguments are the operation, the names of
 * the scopes, and for each column its name, its values before and after, and whether it was
 * written.
 */
final class ChangeEvents {
  private static final int FIRST_COLUMN = 2;
  private static final int PER_COLUMN = 4;

  private ChangeEvents() {}

  static void define() {
    Library.addInternal("CDC_EVENT", TEXT, TEXT)
        .repeating(ANY)
        .takingNulls()
        .returns(DataType.VARCHAR, a -> Writer.event(a));
  }

  /** Apart, so that the library is loaded only when it is used. */
  private static final class Writer {
    static String event(Arguments arguments) {
      Operation operation = operationOf(arguments);
      boolean upsert = operation == Operation.INSERT || operation == Operation.UPDATE;
      StringWriter text = new StringWriter();
      try (JsonGenerator json = JsonText.factory().createGenerator(text)) {
        json.writeStartObject();
        json.writeStringField(
            "event_type", upsert ? "upsert" : operation.name().toLowerCase(Locale.ROOT));
        for (Scope scope : Scope.values()) {
          if (arguments.text(1).contains(scope.name())
              && (upsert || (scope == Scope.PRE && operation == Operation.DELETE))) {
            writeImage(scope, arguments, json);
          }
        }
        json.writeEndObject();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return text.toString();
    }

    /** Refuses arguments that are not laid out as this class says, which no signature can tell. */
    private static Operation operationOf(Arguments arguments) {
      boolean whole = arguments.has(1) && (arguments.count() - FIRST_COLUMN) % PER_COLUMN == 0;
      for (int name = FIRST_COLUMN; whole && name < arguments.count(); name += PER_COLUMN) {
        whole = arguments.valueOrNull(name) instanceof String;
      }
      for (Operation operation : Operation.values()) {
        if (whole && operation.name().equals(arguments.valueOrNull(0))) {
          return operation;
        }
      }
      throw SqlError.BAD_ARGUMENT.with("These values do not describe a change.");
    }

    /** A NULL shows only where the change wrote it. */
    private static void writeImage(Scope scope, Arguments arguments, JsonGenerator json)
        throws IOException {
      json.writeObjectFieldStart(scope.name().toLowerCase(Locale.ROOT) + "_image");
      for (int name = FIRST_COLUMN; name < arguments.count(); name += PER_COLUMN) {
        int value = name + (scope == Scope.PRE ? 1 : 2);
        boolean written =
            scope != Scope.PRE && Boolean.TRUE.equals(arguments.valueOrNull(name + 3));
        if (written || (scope != Scope.CHANGE && arguments.has(value))) {
          json.writeFieldName(arguments.text(name));
          writeValue(arguments.type(value), arguments.valueOrNull(value), json);
        }
      }
      json.writeEndObject();
    }

    private static void writeValue(DataType type, @Nullable Object value, JsonGenerator json)
        throws IOException {
      if (value == null) {
        json.writeNull();
      } else if (value instanceof Boolean truth) {
        json.writeBoolean(truth);
      } else if (value instanceof byte[] bytes) {
        json.writeBinary(bytes);
      } else if (value instanceof Long
          || value instanceof BigDecimal
          || (value instanceof Double number && Double.isFinite(number))) {
        json.writeNumber(Values.toText(type, value));
      } else {
        json.writeString(Values.toText(type, value));
      }
    }
  }
}
