package io.bennu.avatica.stock;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.Service;
import org.apache.hc.core5.http.ContentType;

/** Avatica's JSON. */
enum JsonSerialization implements Serialization {
  INSTANCE;

  private static final int LONGEST_REASON = 200;
  private static final Pattern PASSWORD = Pattern.compile("(?i)password");
  private static final ObjectMapper MAPPER = mapper();

  private static ObjectMapper mapper() {
    ObjectMapper mapper = JsonService.MAPPER.copy();
    mapper.configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);
    // A binary value is longer in Base64.
    mapper
        .getFactory()
        .setStreamReadConstraints(StreamReadConstraints.builder()
            .maxStringLength(2 * DataType.MAX_VALUE_BYTES)
            .build());
    return mapper;
  }

  @Override
  public ContentType contentType() {
    return ContentType.APPLICATION_JSON;
  }

  @Override
  public Service.Request read(byte[] body) {
    try {
      return request(MAPPER.readTree(body));
    } catch (IOException | IllegalArgumentException | ArithmeticException e) {
      if (mayHoldPassword(body)) {
        throw SqlError.PROTOCOL_VIOLATION.with("The body is not an Avatica request, and is not"
            + " quoted as it may hold a password. Check its JSON.");
      }
      String reason = String.valueOf(
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage());
      throw SqlError.PROTOCOL_VIOLATION.with(
          "The body is not an Avatica request, in JSON or Protocol Buffers: "
              + reason.substring(0, Math.min(reason.length(), LONGEST_REASON)),
          e);
    }
  }

  private static boolean mayHoldPassword(byte[] body) {
    return PASSWORD.matcher(new String(body, ISO_8859_1)).find();
  }

  private static Service.Request request(JsonNode tree) throws IOException {
    JsonNode values = tree.path("parameterValues");
    return switch (tree.path("request").asText()) {
      case "" -> throw new IllegalArgumentException("it has no field named request");
      case "execute" -> {
        JsonNode handle = tree.path("statementHandle");
        yield new Service.ExecuteRequest(
            new Meta.StatementHandle(
                handle.path("connectionId").asText(), handle.path("id").asInt(), null),
            BoundValues.ofJson(values),
            tree.path("maxRowCount").asInt());
      }
      case "executeBatch" ->
        new Service.ExecuteBatchRequest(
            tree.path("connectionId").asText(),
            tree.path("statementId").asInt(),
            BoundValues.items(values).map(BoundValues::ofJson).toList());
      case "getSchemas" -> MAPPER.treeToValue(tree, Service.Request.class);
      default -> {
        Service.Request request = MAPPER.treeToValue(tree, Service.Request.class);
        // Avatica takes any name that it does not know for getSchemas.
        if (request instanceof Service.SchemasRequest) {
          throw new IllegalArgumentException("there is no request " + tree.get("request"));
        }
        yield request;
      }
    };
  }

  @Override
  public FrameRows newRows(WireColumns columns, int expectedBytes) {
    return new JsonRows(columns);
  }

  @Override
  public byte[] write(Service.Response response) {
    try {
      return MAPPER.writeValueAsBytes(response);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
