package io.bennu.conformance.fuzz;

import io.bennu.api.error.BennuException;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Condition;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.conformance.Sql;
import io.bennu.engine.DiskImage;
import io.bennu.jdbc.ServedConnection.Work;
import io.bennu.rpc.SocketlessSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * An input is the packets that a client sends the storage server after its greeting, each without
 * its first length. Each gets an answer or a deliberate error, and what is stored can be read back.
 */
final class WireTarget implements FuzzTarget {
  @Override
  public List<byte[]> seeds() throws Exception {
    List<Work<?>> works = new ArrayList<>();
    Sample.QUERIES.forEach(sql -> works.add(connection -> Sql.rows(connection, sql)));
    Sample.WRITES.forEach(sql -> works.add(connection -> Sql.run(connection, sql)));
    Sample.DEFINITIONS.forEach(sql -> works.add(connection -> Sql.run(connection, sql)));
    works.add(connection -> {
      connection.setAutoCommit(false);
      Sql.run(connection, Sample.WRITES.get(0), Sample.WRITES.get(3));
      connection.commit();
      return null;
    });
    works.add(connection -> {
      CellTable table = connection.unwrap(CellStore.class).table("raw");
      table.checkAndMutate(Condition.absent("A", "z"), Mutation.of("row").put("A", "z", "v"));
      table.increment("row", "A", "count", 2);
      return table.get(Read.row("row").qualifiers("q.*").versions(2));
    });
    List<byte[]> seeds = new ArrayList<>();
    for (Work<?> work : works) {
      try (Trial trial = new Trial(Sample.IMAGE)) {
        RequestRecorder recorder = new RequestRecorder();
        try (Connection connection = Trial.connect(() -> recorder.on(trial.database.connect()))) {
          work.on(connection);
        }
        seeds.add(recorder.packets());
      }
    }
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) throws SQLException {
    return serves(Sample.IMAGE, input);
  }

  static boolean serves(DiskImage image, byte[] input) throws SQLException {
    try (Trial trial = new Trial(image)) {
      List<BennuException> errors;
      try (SocketlessSession session = new SocketlessSession(trial.database)) {
        trial.stopIfSlow(session::abort);
        errors = session.serve(Requests.split(input));
      } catch (BennuException hangUp) {
        errors = List.of(hangUp);
      }
      errors.forEach(Trial::assertDeliberate);
      trial.assertSound();
      return errors.isEmpty();
    }
  }
}
