package io.bennu.conformance.fuzz;

import com.google.protobuf.ByteString;
import io.bennu.api.Change;
import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.BatchCodec;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Open;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.CellMessages;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.PacketWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Notes the calls of a store as the packets that would carry them to a server. */
final class RequestRecorder implements Spy {
  private final List<byte[]> packets = new ArrayList<>();

  /** An input of {@link WireTarget}. */
  byte[] packets() {
    return Requests.join(packets.stream());
  }

  private Open.Builder open(ByteString plan, Object[] parameters) {
    return Open.newBuilder()
        .setCursor(packets.size() + 1L)
        .setPlan(plan)
        .setParameters(Messages.encodeValues(parameters));
  }

  @Override
  @SuppressWarnings("unchecked") // The method's name tells its arguments.
  public void see(String method, Object... arguments) {
    Request.Builder request = Request.newBuilder();
    switch (method) {
      case "open" ->
        add(request.setOpen(
            open(Messages.encode(Messages.PLAN, (Plan) arguments[0]), (Object[]) arguments[1])));
      case "run" ->
        add(request.setChange(open(
            Messages.encode(Messages.CHANGE, (Change) arguments[0]), (Object[]) arguments[1])));
      case "commit" -> commit((Commit) arguments[0]);
      case "define" ->
        add(request.setDefine(SessionProto.Define.newBuilder()
            .setDdl(Messages.encode(Messages.DDL, (Ddl) arguments[0]))
            .setTimestamp((Long) arguments[1])));
      case "administer" ->
        add(request.setAdminister(
            Messages.encode(Messages.ADMIN_REQUEST, (AdminRequest) arguments[0])));
      case "readCells" ->
        add(request.setReadCells(
            open(CellMessages.encode((CellScan) arguments[0]), new Object[0])));
      case "mutate" ->
        add(request.setMutate(SessionProto.Empty.getDefaultInstance()), out -> {
          CellMessages.put((TableName) arguments[0], out);
          CellMessages.put((List<RowMutation>) arguments[1], out);
        });
      case "table" ->
        add(request.setLook(SessionProto.Look.newBuilder()
            .setName(Messages.encode(Messages.NAME, (TableName) arguments[0]))
            .setTables((Long) arguments[1])));
      case "nextValues" ->
        add(request.setDraw(
            SessionProto.Draw.newBuilder().setSequenceId((Long) arguments[0]).setCount((Long)
                arguments[1])));
      default -> {}
    }
  }

  /** A commit of several writes is staged. */
  private void commit(Commit commit) {
    SessionProto.Commit.Builder message =
        SessionProto.Commit.newBuilder().setTimestamp(commit.timestamp());
    for (Write write : commit.writes()) {
      message.addWrites(SessionProto.Write.newBuilder()
          .setTableId(write.tableId())
          .setTableVersion(write.tableVersion())
          .setKind(write.kind().name())
          .addAllColumnIds(write.columnIds())
          .setDynamic(Messages.encodeColumns(write.dynamic())));
    }
    Consumer<ByteWriter> rows =
        out -> commit.writes().forEach(write -> BatchCodec.write(write.rows(), out));
    if (commit.writes().size() == 1) {
      add(Request.newBuilder().setCommit(message), rows);
    } else {
      add(
          Request.newBuilder()
              .setStage(SessionProto.Stage.newBuilder().setFirst(true).setAdd(message)),
          rows);
      add(Request.newBuilder()
          .setStage(SessionProto.Stage.newBuilder().setCommit(message.clearWrites())));
    }
  }

  private void add(Request.Builder request) {
    add(request, out -> {});
  }

  private void add(Request.Builder request, Consumer<ByteWriter> attachment) {
    PacketWriter writer = new PacketWriter();
    attachment.accept(writer.start(0));
    writer.finish(request.build());
    writer.send(
        (bytes, from, length) -> packets.add(Arrays.copyOfRange(bytes, Integer.BYTES, length)));
  }
}
