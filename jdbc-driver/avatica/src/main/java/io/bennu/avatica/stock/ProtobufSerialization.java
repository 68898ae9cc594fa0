package io.bennu.avatica.stock;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Avatica's Protocol Buffers. Frames are built here, since Avatica's own code sends each value a
 * second time, for clients from before 2016.
 */
enum ProtobufSerialization implements Serialization {
  INSTANCE;

  private static final ProtobufTranslation AVATICA = new ProtobufTranslationImpl();
  private static final LoadingCache<Meta.Signature, Common.Signature> SIGNATURES =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Meta.Signature::toProto);

  @Override
  public String contentType() {
    return "application/octet-stream";
  }

  @Override
  public Service.Request read(byte[] body) {
    try {
      Common.WireMessage message = Common.WireMessage.parseFrom(body);
      if (message.getName().equals(Requests.ExecuteRequest.class.getName())) {
        return execute(Requests.ExecuteRequest.parseFrom(message.getWrappedMessage()));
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

  private static Service.Request execute(Requests.ExecuteRequest request) {
    Common.StatementHandle handle = request.getStatementHandle();
    int frameRows = request.getFirstFrameMaxSize();
    return new Service.ExecuteRequest(
        new Meta.StatementHandle(handle.getConnectionId(), handle.getId(), null),
        BoundValues.ofProtobuf(request.getParameterValuesList()),
        frameRows != 0 ? frameRows : (int) request.getDeprecatedFirstFrameMaxSize());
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
  public byte[] write(Service.Response response) {
    if (response instanceof Service.ExecuteResponse executed) {
      return wrapped(Responses.ExecuteResponse.newBuilder()
          .addResults(result(executed.results.get(0)))
          .build());
    } else if (response instanceof Service.FetchResponse fetched) {
      return wrapped(
          Responses.FetchResponse.newBuilder().setFrame(frame(fetched.frame)).build());
    }
    try {
      return AVATICA.serializeResponse(response);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] wrapped(Message message) {
    return Common.WireMessage.newBuilder()
        .setName(message.getClass().getName())
        .setWrappedMessage(message.toByteString())
        .build()
        .toByteArray();
  }

  private static Responses.ResultSetResponse result(Service.ResultSetResponse result) {
    Responses.ResultSetResponse.Builder out = Responses.ResultSetResponse.newBuilder()
        .setConnectionId(result.connectionId)
        .setStatementId(result.statementId)
        .setOwnStatement(result.ownStatement)
        .setUpdateCount(result.updateCount);
    if (result.firstFrame != null) {
      out.setSignature(SIGNATURES.get(result.signature)).setFirstFrame(frame(result.firstFrame));
    }
    return out.build();
  }

  private static Common.Frame frame(Meta.Frame frame) {
    Common.Frame.Builder out =
        Common.Frame.newBuilder().setOffset(frame.offset).setDone(frame.done);
    for (Object row : frame.rows) {
      Common.Row.Builder cells = Common.Row.newBuilder();
      for (Object value : (List<?>) row) {
        Common.ColumnValue.Builder cell = Common.ColumnValue.newBuilder();
        if (value instanceof List<?> elements) {
          cell.setHasArrayValue(true);
          elements.forEach(element -> cell.addArrayValue(scalar(element)));
        } else {
          cell.setScalarValue(scalar(value));
        }
        cells.addValue(cell.build());
      }
      out.addRows(cells.build());
    }
    return out.build();
  }

  private static Common.TypedValue scalar(@Nullable Object value) {
    Common.TypedValue.Builder out = Common.TypedValue.newBuilder();
    if (value instanceof byte[] bytes) {
      // Avatica would add the same bytes in Base64.
      out.setType(Common.Rep.BYTE_STRING).setBytesValue(UnsafeByteOperations.unsafeWrap(bytes));
    } else if (value instanceof BigDecimal decimal) {
      out.setType(Common.Rep.BIG_DECIMAL).setStringValue(decimal.toPlainString());
    } else {
      TypedValue.toProto(out, value);
    }
    return out.build();
  }
}
