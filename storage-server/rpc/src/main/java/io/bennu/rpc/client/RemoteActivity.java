package io.bennu.rpc.client;

import io.bennu.api.activity.Activity;
import io.bennu.api.activity.Execution;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Note;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.Protocol;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells the server what a session is doing. Statements ride on the requests that work for them, and
 * what is rare is sent in a note, which has no answer.
 */
final class RemoteActivity implements Activity {
  /** A transaction that begins this soon after another is told of with its first request. */
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final Consumer<Request> send;
  private final @Nullable String[] texts = new String[Protocol.TEXT_SLOTS];
  private long lastNumber;
  private @Nullable Statement current;
  private boolean inTransaction;
  private boolean toldInTransaction;
  private long lastTransaction = System.nanoTime() - QUIET_NANOS;

  RemoteActivity(Consumer<Request> send) {
    this.send = send;
  }

  private final class Statement implements Execution {
    private final long number = ++lastNumber;
    private final Supplier<String> sql;

    Statement(Supplier<String> sql) {
      this.sql = sql;
    }

    @Override
    public void resume() {
      current = this;
    }

    @Override
    public void pause() {
      if (this.equals(current)) {
        current = null;
      }
    }

    @Override
    public void end(@Nullable Throwable failure) {
      pause();
    }
  }

  @Override
  public Execution begin(Supplier<String> sql) {
    current = new Statement(sql);
    return current;
  }

  /** The request to send in place of this one. */
  Request label(Request request) {
    Statement statement = Protocol.worksForStatement(request) ? current : null;
    boolean open = inTransaction && !request.hasCommit();
    if (statement == null && open == toldInTransaction) {
      return request;
    }
    Request.Builder labelled = request.toBuilder();
    if (statement != null) {
      labelled.setStatement(describe(statement));
    }
    if (open != toldInTransaction) {
      toldInTransaction = open;
      labelled.setInTransaction(open);
    }
    return labelled.build();
  }

  private SessionProto.Statement.Builder describe(Statement statement) {
    String text = Activity.cut(statement.sql.get(), MAX_SQL_LENGTH);
    int slot = Math.floorMod(text.hashCode(), texts.length);
    SessionProto.Statement.Builder described =
        SessionProto.Statement.newBuilder().setNumber(statement.number).setTextSlot(slot);
    if (!text.equals(texts[slot])) {
      texts[slot] = text;
      described.setText(text);
    }
    return described;
  }

  @Override
  public void countFailure(SqlError error) {
    // The server may have refused a request without reading it.
    Arrays.fill(texts, null);
    tell(Note.newBuilder().setFailure(error.name()));
  }

  @Override
  public void setApplication(String name) {
    tell(Note.newBuilder().setApplication(Activity.cut(name, MAX_NAME_LENGTH)));
  }

  @Override
  public void setInTransaction(boolean open) {
    boolean urgent = toldInTransaction && !open;
    if (open && !inTransaction) {
      long now = System.nanoTime();
      urgent = now - lastTransaction >= QUIET_NANOS;
      lastTransaction = now;
    }
    inTransaction = open;
    if (urgent) {
      tell(Note.newBuilder());
    }
  }

  private void tell(Note.Builder note) {
    try {
      send.accept(Request.newBuilder().setNote(note).build());
    } catch (BennuException ignored) {
      // The connection has ended, which its next call reports.
    }
  }
}
