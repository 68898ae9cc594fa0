package io.bennu.conformance.fuzz;

import io.bennu.api.catalog.TableName;
import io.bennu.avatica.SocketlessThin;
import io.bennu.avatica.thin.Call;
import io.bennu.avatica.thin.Reply;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** An input is the thin driver's calls on one socket. Each gets an answer or a deliberate error. */
final class ThinTarget implements FuzzTarget {
  private static final Call OPEN = new Call.Open("key", Map.of("schema", ""), "UTC");

  @Override
  public List<byte[]> seeds() {
    Call.Text query = text("SELECT * FROM t WHERE k = ? AND d < ? LIMIT ?");
    Call.Text write = text("UPSERT INTO u VALUES (?, ?)");
    Call.Text wide = text("UPSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    List<Object> row = Arrays.asList(
        "k",
        1L,
        2.5,
        BigDecimal.TEN,
        null,
        Instant.EPOCH,
        new byte[] {1},
        List.of(1L),
        "{}",
        new UUID(1, 2));
    return List.of(
        calls(
            new Call.Prepare(query),
            new Call.Describe(query),
            new Call.Run(query, true, 1, List.of("k1", new BigDecimal("9.5"), 5L), 0, 3)),
        calls(new Call.Run(wide, false, 1, row, 0, 0)),
        calls(new Call.Run(write, false, 2, List.of(7L, "a", 8L, "b"), 0, 0)),
        calls(
            new Call.Park(1, 2, List.of(7L, "a")),
            new Call.RunParked(1, new Call.Run(write, false, 1, List.of(8L, "b"), 0, 0))),
        calls(
            new Call.Control(Call.Action.SET_AUTO_COMMIT, false),
            new Call.Control(Call.Action.SET_ISOLATION, "SERIALIZABLE"),
            new Call.Control(Call.Action.SET_SAVEPOINT, "here"),
            new Call.RunAll(List.of("DELETE FROM u")),
            new Call.Control(Call.Action.ROLLBACK_TO, 1L),
            new Call.Control(Call.Action.COMMIT, null)),
        calls(new Call.Metadata("getTables", Arrays.asList(null, "%", "T", List.of("TABLE")))),
        calls(new Call.Metadata("getUDTs", Arrays.asList(null, "%", "T", List.of(1L)))),
        calls(new Call.ParseType("DECIMAL(5, 2) ARRAY"), new Call.ResolveTable("raw")),
        calls(new Call.Mutate(new TableName("", "RAW"), List.of())));
  }

  private static Call.Text text(String sql) {
    return new Call.Text(sql, "", null);
  }

  private static byte[] calls(Call... calls) {
    return Requests.join(Stream.concat(Stream.of(OPEN), Stream.of(calls)).map(Call.CODEC::toBytes));
  }

  @Override
  public boolean accepts(byte[] input) throws SQLException {
    boolean accepted = true;
    try (Trial trial = new Trial(Sample.IMAGE)) {
      try (SocketlessThin server = new SocketlessThin(trial.database)) {
        trial.stopIfSlow(server::close);
        for (byte[] body : Requests.split(input)) {
          Reply.Failure failure = server.answer(body).failure();
          if (failure != null) {
            Trial.assertDeliberate(failure.error().with(failure.message()));
            accepted = false;
          }
        }
      }
      trial.assertSound();
    }
    return accepted;
  }
}
