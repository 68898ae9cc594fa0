package io.bennu.avatica;

import static io.bennu.rpc.wire.Protocol.MAX_CURSORS;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Shapes;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.avatica.stock.FrameSize;
import io.bennu.avatica.thin.Call;
import io.bennu.avatica.thin.Reply;
import io.bennu.jdbc.ServedConnection;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.Interrupter;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Rows;
import io.bennu.parser.Isolation;
import io.bennu.planner.ResultColumn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The server's end of one thin connection. One thread calls it, and any thread may stop it. */
final class ThinSession {
  private static final int MAX_ROWS_WITHOUT_VALUES = 1_000_000;
  private static final Duration PING_TIMEOUT = Duration.ofMinutes(1);

  private final ServedConnection connection;
  private final Backend session;
  private final ThinStatements statements;
  private final ParkedBatches parked;
  private final Map<Long, Reading> cursors = new ConcurrentHashMap<>();
  private long calls;
  private volatile @Nullable Running running;
  private Reply.@Nullable Failure failure;

  private record Running(long call, Interrupter interrupter) {}

  private record Reading(Rows rows, Interrupter interrupter, FrameSize frames) {}

  ThinSession(ServedConnection connection) {
    this.connection = connection;
    this.session = connection.session();
    this.statements = new ThinStatements(session);
    this.parked = new ParkedBatches(session);
  }

  static Reply.Failure failure(Throwable thrown) {
    BennuException known = ServedConnection.failure(thrown);
    return new Reply.Failure(known.error(), known.getMessage());
  }

  Reply.State state() {
    return new Reply.State(
        session.autoCommit(),
        session.isolation(),
        session.readOnly(),
        session.defaultSchema(),
        session.hasLeftovers());
  }

  /** Writes the batches that go before the reply. */
  Reply reply(Supplier<Call> call, ByteWriter batches) {
    calls++;
    failure = null;
    Reply.Answer answer = null;
    try {
      answer = answer(call.get(), batches);
    } catch (RuntimeException | VirtualMachineError e) {
      batches.truncate(0);
      failure = failure(e);
    }
    running = null;
    return new Reply(state(), answer, failure);
  }

  private Reply.@Nullable Answer answer(Call call, ByteWriter batches) {
    if (call instanceof Call.Run run) {
      return run(run, 0, batches);
    } else if (call instanceof Call.RunParked rest) {
      return run(rest.run(), rest.batch(), batches);
    } else if (call instanceof Call.Park park) {
      parked.park(park);
      return null;
    } else if (call instanceof Call.Prepare prepare) {
      Compiled command = statements.prepare(prepare.text()).command;
      return new Reply.Description(
          command.parameterTypes(), command.returnsRows(), command.isWrite());
    } else if (call instanceof Call.Fetch fetch) {
      Reading reading = take(fetch.cursor());
      running = new Running(calls, reading.interrupter);
      return new Reply.Result(List.of(), 0, null, frame(reading, batches));
    } else if (call instanceof Call.CloseCursor close) {
      take(close.cursor()).rows.close();
      return null;
    } else if (call instanceof Call.Control control) {
      return new Reply.Value(control(control.action(), control.argument()));
    } else if (call instanceof Call.RunAll all) {
      return runAll(all.statements());
    } else if (call instanceof Call.Describe describe) {
      ThinStatements.Entry entry = statements.find(describe.text());
      return session
          .describe(entry.command)
          .map(shape -> new Reply.Result(List.of(), entry.numberOf(shape), columns(shape), 0))
          .orElse(null);
    } else if (call instanceof Call.Metadata metadata) {
      Object answer = connection.metadata(metadata.method(), metadata.arguments());
      return answer instanceof Rows rows
          ? new Reply.Result(
              List.of(), 0, columns(rows.shape()), firstFrame(rows, start(), batches))
          : new Reply.Value(answer);
    } else if (call instanceof Call.ParseType type) {
      return new Reply.Type(session.type(type.spelling()));
    } else if (call instanceof Call.ResolveTable table) {
      return new Reply.Name(session.cells().resolve(table.name()));
    } else if (call instanceof Call.DefineRaw define) {
      session.cells().define(define.ddl());
      return null;
    } else if (call instanceof Call.ReadCells read) {
      Interrupter interrupter = start();
      Rows rows = session.cells().read(read.scan(), read.before(), interrupter);
      return new Reply.Result(List.of(), 0, null, firstFrame(rows, interrupter, batches));
    } else if (call instanceof Call.Copy copy) {
      return new Reply.Copied(session.copy(copy.step()));
    } else if (call instanceof Call.Mutate mutate) {
      return new Reply.Outcome(session.cells().mutate(mutate.table(), mutate.rows()));
    }
    throw SqlError.PROTOCOL_VIOLATION.with("This socket already has a session.");
  }

  private static List<ResultColumn> columns(ResultShape shape) {
    return IntStream.range(0, shape.width()).mapToObj(shape::column).toList();
  }

  private Interrupter start() {
    Interrupter interrupter = session.newInterrupter();
    running = new Running(calls, interrupter);
    return interrupter;
  }

  /** {@code batch} names the rows that were parked, or is 0. */
  private Reply.Result run(Call.Run run, long batch, ByteWriter batches) {
    if (cursors.size() >= MAX_CURSORS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The connection has " + MAX_CURSORS + " open result sets. Close some.");
    }
    Interrupter interrupter = start();
    ThinStatements.Entry entry = statements.find(run.text());
    int width = entry.command.parameterTypes().size();
    requireRows(run, width);
    Parameters bound = batch == 0
        ? ServedConnection.parameters(width, run.rows(), run.values())
        : parked.finish(batch, width, run.values());
    Compiled command = session.fitted(entry.command, bound);
    if (bound.rowCount() == 0) {
      throw SqlError.PROTOCOL_VIOLATION.with("A batch must have a row.");
    } else if (run.query()
        && (!command.returnsRows() || command.isWrite() || bound.rowCount() != 1)) {
      throw SqlError.PROTOCOL_VIOLATION.with("Only a query can be run as one, and only once.");
    }
    command.setMaxRows(run.maxRows());
    long[] counts = new long[run.query() ? 0 : bound.rowCount()];
    Rows rows = run.query()
        ? session.query(command, bound, interrupter)
        : session.update(command, bound, counts, interrupter);
    List<Long> boxed = run.query() ? List.of() : Arrays.stream(counts).boxed().toList();
    if (rows == null) {
      return new Reply.Result(boxed, 0, null, 0);
    }
    long shape = entry.numberOf(rows.shape());
    return new Reply.Result(
        boxed,
        shape,
        shape == run.knownShape() ? null : columns(rows.shape()),
        // A write has taken effect, so a late cancel must not make it look failed.
        firstFrame(run.query() ? rows : afresh(rows), interrupter, batches));
  }

  private static Rows afresh(Rows written) {
    try (written) {
      return written.again();
    }
  }

  /** The number of rows sizes arrays, so the values that were sent must bear it out. */
  private static void requireRows(Call.Run run, int width) {
    if (run.rows() < 0
        || (run.rows() > 1 && (long) run.rows() * width != run.values().size())) {
      throw SqlError.PROTOCOL_VIOLATION.with("The values of a batch are not whole rows.");
    } else if (width == 0 && run.rows() > MAX_ROWS_WITHOUT_VALUES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A batch may run a statement without parameters at most %d times. Use smaller batches."
              .formatted(MAX_ROWS_WITHOUT_VALUES));
    }
  }

  private Reply.Result runAll(List<String> batch) {
    List<Long> counts = new ArrayList<>();
    try {
      session.updateAll(batch, counts::add, start());
    } catch (RuntimeException | VirtualMachineError e) {
      failure = failure(e);
    }
    return new Reply.Result(counts, 0, null, 0);
  }

  private long firstFrame(Rows rows, Interrupter interrupter, ByteWriter out) {
    return frame(new Reading(rows, interrupter, new FrameSize()), out);
  }

  /** Returns the cursor that has the rest, or 0. */
  private long frame(Reading reading, ByteWriter out) {
    reading.frames.begin();
    int whole = 0;
    try {
      for (Batch batch = reading.rows.next(); batch != null; batch = reading.rows.next()) {
        out.putBoolean(true);
        BatchCodec.write(batch, out);
        whole = out.size();
        if (reading.frames.isFull(whole) || reading.frames.isLate()) {
          cursors.put(calls, reading);
          return calls;
        }
      }
    } catch (RuntimeException | VirtualMachineError e) {
      out.truncate(whole);
      failure = failure(e);
    }
    reading.rows.close();
    return 0;
  }

  private Reading take(long cursor) {
    Reading reading = cursors.remove(cursor);
    if (reading == null) {
      throw SqlError.BAD_CURSOR_STATE.with("The result set is closed.");
    }
    return reading;
  }

  private @Nullable Object control(Call.Action action, @Nullable Object argument) {
    switch (action) {
      case COMMIT -> session.commit();
      case ROLLBACK -> session.rollback();
      case SET_AUTO_COMMIT -> session.setAutoCommit(Boolean.TRUE.equals(argument));
      case SET_ISOLATION -> session.setIsolation(isolation(argument));
      case SET_READ_ONLY -> session.setReadOnly(Boolean.TRUE.equals(argument));
      case SET_SCHEMA -> session.setDefaultSchema(String.valueOf(argument));
      case SET_APPLICATION -> session.setApplication(String.valueOf(argument));
      case SET_SAVEPOINT -> {
        return session.setSavepoint(argument == null ? null : as(String.class, argument));
      }
      case ROLLBACK_TO -> session.rollbackTo(as(Long.class, argument));
      case RELEASE_SAVEPOINT -> session.releaseSavepoint(as(Long.class, argument));
      case DROP_LEFTOVERS -> session.dropLeftovers();
      case PING -> session.ping(PING_TIMEOUT);
      case CLOSE -> close();
    }
    return null;
  }

  private static Isolation isolation(@Nullable Object name) {
    return Arrays.stream(Isolation.values())
        .filter(level -> level.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Shapes.unknown("isolation level " + Values.toSql(name)));
  }

  private static <T> T as(Class<T> type, @Nullable Object argument) {
    if (argument == null || !type.isInstance(argument)) {
      throw SqlError.PROTOCOL_VIOLATION.with(
          Values.toSql(argument) + " does not name a savepoint.");
    }
    return type.cast(argument);
  }

  void cancel(long call) {
    Running now = running;
    if (now != null && now.call == call) {
      now.interrupter.cancel();
    }
  }

  void close() {
    session.close();
    parked.close();
    // The store frees only its own part of a result. Whoever removes a cursor is its only user.
    for (Long cursor : List.copyOf(cursors.keySet())) {
      Reading idle = cursors.remove(cursor);
      if (idle != null) {
        idle.rows.close();
      }
    }
  }
}
