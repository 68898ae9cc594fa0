package io.bennu.avatica.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Requests.ExecuteRequest;
import org.apache.calcite.avatica.proto.Responses;
import org.apache.calcite.avatica.proto.Responses.ResultSetResponse;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.apache.hc.core5.http.ContentType;
import org.jspecify.annotations.Nullable;

/** Avatica's Protocol Buffers. What holds rows is written here, and the rest by Avatica. */
enum ProtobufSerialization implements Serialization {
  INSTANCE;

  private static final int USUAL_ENVELOPE_BYTES = 1024;
  private static final ProtobufTranslation AVATICA = new ProtobufTranslationImpl();
  private static final LoadingCache<Meta.Signature, byte[]> SIGNATURES = Caffeine.newBuilder()
      .weakKeys()
      .executor(Runnable::run)
      .build(signature -> signature.toProto().toByteArray());

  @Override
  public ContentType contentType() {
    return ContentType.APPLICATION_OCTET_STREAM;
  }

  @Override
  public Service.Request read(byte[] body) {
    try {
      Common.WireMessage message = Common.WireMessage.parseFrom(body);
      if (message.getName().equals(Requests.ExecuteRequest.class.getName())) {
        return execute(message.getWrappedMessage().newCodedInput());
      } else if (message.getName().equals(Requests.ExecuteBatchRequest.class.getName())) {
        return batch(Requests.ExecuteBatchRequest.parseFrom(message.getWrappedMessage()));
      }
      return AVATICA.parseRequest(body);
    } catch (BennuException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw SqlError.PROTOCOL_VIOLATION.with(
          "The body is not an Avatica request: " + e.getMessage(), e);
    }
  }

  /** Read by hand to pass over the signature, which is most of the message. */
  private static Service.Request execute(CodedInputStream in) throws IOException {
    Meta.StatementHandle handle = new Meta.StatementHandle("", 0, null);
    List<Common.TypedValue> values = new ArrayList<>();
    int frameRows = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case ExecuteRequest.STATEMENTHANDLE_FIELD_NUMBER ->
          handle = handle(in.readBytes().newCodedInput());
        case ExecuteRequest.PARAMETER_VALUES_FIELD_NUMBER ->
          values.add(Common.TypedValue.parseFrom(in.readBytes()));
        case ExecuteRequest.DEPRECATED_FIRST_FRAME_MAX_SIZE_FIELD_NUMBER,
            ExecuteRequest.FIRST_FRAME_MAX_SIZE_FIELD_NUMBER -> frameRows = in.readInt32();
        default -> in.skipField(tag);
      }
    }
    return new Service.ExecuteRequest(handle, BoundValues.ofProtobuf(values), frameRows);
  }

  private static Meta.StatementHandle handle(CodedInputStream in) throws IOException {
    String connection = "";
    int id = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case Common.StatementHandle.CONNECTION_ID_FIELD_NUMBER -> connection = in.readString();
        case Common.StatementHandle.ID_FIELD_NUMBER -> id = in.readUInt32();
        default -> in.skipField(tag);
      }
    }
    return new Meta.StatementHandle(connection, id, null);
  }

  private static Service.Request batch(Requests.ExecuteBatchRequest request) {
    return new Service.ExecuteBatchRequest(
        request.getConnectionId(),
        request.getStatementId(),
        request.getUpdatesList().stream()
            .map(row -> BoundValues.ofProtobuf(row.getParameterValuesList()))
            .toList());
  }

  @Override
  public FrameRows newRows(WireColumns columns, int expectedBytes) {
    return new ProtobufRows(columns, expectedBytes);
  }

  @Override
  public byte[] write(Service.Response response) {
    if (response instanceof Service.ExecuteResponse executed) {
      return wrapped(Responses.ExecuteResponse.class, executed.results.get(0).firstFrame, out -> {
        int result = out.begin(Responses.ExecuteResponse.RESULTS_FIELD_NUMBER);
        result(executed.results.get(0), out);
        out.end(result);
      });
    } else if (response instanceof Service.FetchResponse fetched) {
      return wrapped(
          Responses.FetchResponse.class,
          fetched.frame,
          out -> frame(Responses.FetchResponse.FRAME_FIELD_NUMBER, fetched.frame, out));
    } else if (response instanceof Service.ResultSetResponse listing) {
      return wrapped(ResultSetResponse.class, listing.firstFrame, out -> result(listing, out));
    }
    try {
      return AVATICA.serializeResponse(response);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] wrapped(
      Class<?> type, Meta.@Nullable Frame frame, Consumer<ProtobufWriter> fields) {
    long rowBytes = frame == null ? 0 : ((FrameRows) frame.rows).bytes();
    ProtobufWriter out = new ProtobufWriter((int) rowBytes + USUAL_ENVELOPE_BYTES);
    out.bytes(Common.WireMessage.NAME_FIELD_NUMBER, type.getName().getBytes(UTF_8));
    int message = out.begin(Common.WireMessage.WRAPPED_MESSAGE_FIELD_NUMBER);
    fields.accept(out);
    out.end(message);
    return out.out.toArray();
  }

  private static void result(Service.ResultSetResponse result, ProtobufWriter out) {
    out.bytes(ResultSetResponse.CONNECTION_ID_FIELD_NUMBER, result.connectionId.getBytes(UTF_8));
    out.unsigned(ResultSetResponse.STATEMENT_ID_FIELD_NUMBER, result.statementId);
    out.unsigned(ResultSetResponse.OWN_STATEMENT_FIELD_NUMBER, result.ownStatement ? 1 : 0);
    out.unsigned(ResultSetResponse.UPDATE_COUNT_FIELD_NUMBER, result.updateCount);
    if (result.firstFrame != null) {
      out.bytes(ResultSetResponse.SIGNATURE_FIELD_NUMBER, SIGNATURES.get(result.signature));
      frame(ResultSetResponse.FIRST_FRAME_FIELD_NUMBER, result.firstFrame, out);
    }
  }

  private static void frame(int field, Meta.Frame frame, ProtobufWriter out) {
    int start = out.begin(field);
    out.unsigned(Common.Frame.OFFSET_FIELD_NUMBER, frame.offset);
    out.unsigned(Common.Frame.DONE_FIELD_NUMBER, frame.done ? 1 : 0);
    ((ProtobufRows) frame.rows).writeTo(out);
    out.end(start);
  }
}
