package io.bennu.avatica;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.Moment;
import io.bennu.avatica.thin.Call;
import io.bennu.avatica.thin.Reply;
import io.bennu.jdbc.ServedConnection;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the thin driver's calls on one socket, and holds that socket's session. */
final class ThinEndpoint {
  private final Database database;
  private final Map<String, ThinSession> sessions;
  private volatile @Nullable ThinSession session;
  private volatile String key = "";

  /** The server's sessions are found by their keys. */
  ThinEndpoint(Database database, Map<String, ThinSession> sessions) {
    this.database = database;
    this.sessions = sessions;
  }

  /** The body is asked for here, so that a refusal to read it becomes the reply. */
  ByteWriter answer(Supplier<byte[]> body, String client) {
    ByteWriter out = new ByteWriter(512);
    Supplier<Call> call = () -> Call.CODEC.fromBytes(body.get());
    ThinSession open = session;
    Reply reply = open != null ? open.reply(call, out) : withoutSession(call, client);
    out.putBoolean(false);
    Reply.CODEC.write(reply, out);
    return out;
  }

  private Reply withoutSession(Supplier<Call> body, String client) {
    try {
      Call call = body.get();
      if (call instanceof Call.Open open) {
        Login login = ServedConnection.login(open.properties(), client);
        ThinSession opened = new ThinSession(
            new ServedConnection(database, login, open.properties(), Moment.zoneOf(open.zone())));
        session = opened;
        key = open.key();
        sessions.putIfAbsent(key, opened);
        return new Reply(opened.state(), null, null);
      } else if (call instanceof Call.Stop stop) {
        ThinSession target = sessions.get(stop.key());
        if (target != null && stop.close()) {
          target.close();
        } else if (target != null) {
          target.cancel(stop.call());
        }
        return new Reply(null, null, null);
      }
      throw SqlError.CONNECTION_LOST.with(
          "This socket has no session. A proxy must keep each client's socket to itself.");
    } catch (RuntimeException | VirtualMachineError e) {
      return new Reply(null, null, ThinSession.failure(e));
    }
  }

  boolean hasSession() {
    return session != null;
  }

  void close() {
    ThinSession open = session;
    if (open != null) {
      sessions.remove(key, open);
      open.close();
    }
  }
}
