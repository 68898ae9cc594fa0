package io.bennu.avatica.thin;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Staging;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.type.DataType;
import io.bennu.jdbc.session.CellCalls;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.GeneratedKeys;
import io.bennu.jdbc.session.Interrupter;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.RemoteBackend;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Rows;
import io.bennu.parser.Isolation;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs each call on a session in a server, in one round trip. */
final class ThinBackend implements RemoteBackend {
  private static final int MAX_REMEMBERED_TYPES = 256;

  private final ThinChannel channel;
  private final long mostBatched = Long.getLong(Staging.ABOVE, ParkedCells.ABOVE_BYTES);
  private final AtomicLong lastBatch = new AtomicLong();
  private final Map<String, DataType> types = new HashMap<>();

  ThinBackend(URI server, Map<String, String> properties, Duration timeout) {
    channel = new ThinChannel(server, properties, timeout);
  }

  private Reply.@Nullable Answer ask(Call call, boolean mayCommit) {
    return ThinChannel.succeeded(channel.send(call, mayCommit, Duration.ZERO))
        .reply()
        .answer();
  }

  /** Sends a call that its statement can cancel. */
  private HttpLink.Response run(Call call, boolean mayCommit, Interrupter interrupter) {
    interrupter.enter();
    try {
      return channel.send(call, mayCommit, Duration.ZERO);
    } finally {
      interrupter.exit();
    }
  }

  private void control(Call.Action action, @Nullable Object argument) {
    ask(new Call.Control(action, argument), false);
  }

  /** Only a failure that comes after some rows is left for their reader to meet. */
  private static Reply.Result result(HttpLink.Response response) {
    if (response.batches().isEmpty()) {
      ThinChannel.succeeded(response);
    }
    return (Reply.Result) requireNonNull(response.reply().answer());
  }

  @Override
  public synchronized Compiled prepare(String sql, @Nullable GeneratedKeys keys) {
    Call.Text text = new Call.Text(sql, defaultSchema(), keys);
    return new ThinCommand(
        text, (Reply.Description) requireNonNull(ask(new Call.Prepare(text), false)));
  }

  @Override
  public Parameters newBatch(int width, int capacity) {
    return Parameters.batch(width, capacity)
        .spilling(mostBatched, () -> new ParkedCells(lastBatch.incrementAndGet(), this::park));
  }

  private synchronized void park(Call call) {
    ask(call, false);
  }

  /** The server fits it when it runs. */
  @Override
  public Compiled fitted(Compiled command, Parameters rows) {
    return command;
  }

  @Override
  public synchronized Optional<ResultShape> describe(Compiled compiled) {
    ThinCommand command = (ThinCommand) compiled;
    return ask(new Call.Describe(command.text), false) instanceof Reply.Result result
        ? Optional.of(command.shapeOf(result))
        : Optional.empty();
  }

  /** To describe a statement, the server brings its plan up to date. */
  @Override
  public synchronized List<DataType> describeParameters(Compiled compiled) {
    describe(compiled);
    Call.Prepare again = new Call.Prepare(((ThinCommand) compiled).text);
    return ((Reply.Description) requireNonNull(ask(again, false))).parameterTypes();
  }

  @Override
  public synchronized Rows query(Compiled compiled, Parameters bound, Interrupter interrupter) {
    ThinCommand command = (ThinCommand) compiled;
    HttpLink.Response response = run(command.run(true, bound), false, interrupter);
    return Rows.of(
        command.shapeOf(result(response)), new ThinCursor(channel, response), interrupter);
  }

  @Override
  public synchronized @Nullable Rows update(
      Compiled compiled, Parameters bound, long[] counts, Interrupter interrupter) {
    ThinCommand command = (ThinCommand) compiled;
    boolean mayCommit = autoCommit() || !command.isWrite();
    Call call = bound.spilled() instanceof ParkedCells parked
        ? new Call.RunParked(parked.batch(), command.run(false, bound.held()))
        : command.run(false, bound);
    HttpLink.Response response = run(call, mayCommit, interrupter);
    Reply.Result result = result(response);
    Arrays.setAll(counts, result.counts()::get);
    return result.shape() == 0
        ? null
        : Rows.held(command.shapeOf(result), new ThinCursor(channel, response), interrupter);
  }

  @Override
  public synchronized void updateAll(
      List<String> batch, LongConsumer done, Interrupter interrupter) {
    HttpLink.Response response = run(new Call.RunAll(batch), true, interrupter);
    if (response.reply().answer() instanceof Reply.Result result) {
      result.counts().forEach(done::accept);
    }
    ThinChannel.succeeded(response);
  }

  @Override
  public synchronized Object metadata(String method, List<@Nullable Object> arguments) {
    HttpLink.Response response =
        channel.send(new Call.Metadata(method, arguments), false, Duration.ZERO);
    if (response.reply().answer() instanceof Reply.Value text) {
      return requireNonNull(text.value());
    }
    ResultShape shape = new ResultShape(requireNonNull(result(response).columns()));
    return Rows.held(shape, new ThinCursor(channel, response), newInterrupter());
  }

  @Override
  public synchronized DataType type(String spelling) {
    if (types.size() > MAX_REMEMBERED_TYPES) {
      types.clear();
    }
    return types.computeIfAbsent(
        spelling,
        name -> ((Reply.Type) requireNonNull(ask(new Call.ParseType(name), false))).type());
  }

  @Override
  public void commit() {
    ask(new Call.Control(Call.Action.COMMIT, null), true);
  }

  @Override
  public void rollback() {
    control(Call.Action.ROLLBACK, null);
  }

  @Override
  public long setSavepoint(@Nullable String name) {
    Reply.Answer number = ask(new Call.Control(Call.Action.SET_SAVEPOINT, name), false);
    return (Long) requireNonNull(((Reply.Value) requireNonNull(number)).value());
  }

  @Override
  public void rollbackTo(long savepoint) {
    control(Call.Action.ROLLBACK_TO, savepoint);
  }

  @Override
  public void releaseSavepoint(long savepoint) {
    control(Call.Action.RELEASE_SAVEPOINT, savepoint);
  }

  @Override
  public boolean hasLeftovers() {
    return channel.state().leftovers();
  }

  @Override
  public void dropLeftovers() {
    control(Call.Action.DROP_LEFTOVERS, null);
  }

  @Override
  public boolean autoCommit() {
    return channel.state().autoCommit();
  }

  @Override
  public void setAutoCommit(boolean on) {
    ask(new Call.Control(Call.Action.SET_AUTO_COMMIT, on), on && !autoCommit());
  }

  @Override
  public Isolation isolation() {
    return channel.state().isolation();
  }

  @Override
  public void setIsolation(Isolation isolation) {
    control(Call.Action.SET_ISOLATION, isolation.name());
  }

  @Override
  public boolean readOnly() {
    return channel.state().readOnly();
  }

  @Override
  public void setReadOnly(boolean on) {
    control(Call.Action.SET_READ_ONLY, on);
  }

  @Override
  public String defaultSchema() {
    return channel.state().schema();
  }

  @Override
  public void setDefaultSchema(String schema) {
    control(Call.Action.SET_SCHEMA, schema);
  }

  @Override
  public void setApplication(String name) {
    control(Call.Action.SET_APPLICATION, name);
  }

  @Override
  public void ping(Duration timeout) {
    ThinChannel.succeeded(channel.send(new Call.Control(Call.Action.PING, null), false, timeout));
  }

  @Override
  public void cancelWork() {
    channel.cancel();
  }

  @Override
  public AdminReply copy(CopyRequest step) {
    HttpLink.Response response =
        channel.send(new Call.Copy(step), step instanceof CopyRequest.Publish, Duration.ZERO);
    return ((Reply.Copied)
            requireNonNull(ThinChannel.succeeded(response).reply().answer()))
        .reply();
  }

  @Override
  public CellCalls cells() {
    return new ThinCells(this, channel);
  }

  @Override
  public boolean isClosed() {
    return channel.isClosed();
  }

  @Override
  public void close() {
    channel.close();
  }
}
