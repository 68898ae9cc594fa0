package io.bennu.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Records to and from the bodies of calls. */
final class Json {
  static final String TYPE = "application/json";

  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  static <T> T read(Request request, Class<T> shape) {
    T value;
    try {
      value = MAPPER.readValue(request.body(), shape);
    } catch (IOException e) {
      // Jackson's message quotes the body, which may hold a password.
      value = null;
    }
    if (value == null) {
      throw SqlError.BAD_ARGUMENT.with(
          "The body is not the JSON object that this call takes. Reload the page.");
    }
    return value;
  }

  static Response ok(Object value) {
    return reply(200, value);
  }

  static Response reply(int status, Object value) {
    try {
      return Response.of(status, TYPE, MAPPER.writeValueAsBytes(value))
          .header("Cache-Control", "no-store")
          .header("X-Content-Type-Options", "nosniff");
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
