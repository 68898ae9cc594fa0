package io.bennu.exec.measure;

import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import org.jspecify.annotations.Nullable;

/** Counts a node's rows, time and spills. Its rows are of the same kind, so others run as ever. */
record MeasuredNode(Node node, Meter meter, boolean scans, boolean countsSkips) implements Node {
  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    long start = System.nanoTime();
    TableReader tables =
        scans ? new MeasuredReader(run.tables(), meter, countsSkips) : run.tables();
    TableScan rows = node.open(run.apart(tables, meter.spilledBytes::add), rowGoal, sieve);
    meter.runs.increment();
    meter.nanos.add(System.nanoTime() - start);
    if (rows instanceof BatchStream stream) {
      return new BatchStream() {
        @Override
        public @Nullable Batch next() {
          return counted(stream);
        }

        @Override
        public void stop() {
          stream.stop();
        }
      };
    }
    return rows instanceof Stage
        ? Stage.over(rows, false, this::counting)
        : new WatchedScan(rows, this::counting);
  }

  private TableScan.PieceReader counting(TableScan.PieceReader reader) {
    return new Stage.Step(reader) {
      @Override
      public @Nullable Batch next() {
        return counted(input);
      }

      @Override
      public Batch compact(Batch some) {
        return input.compact(some);
      }
    };
  }

  private @Nullable Batch counted(TableScan.PieceReader reader) {
    long start = System.nanoTime();
    Batch rows = reader.next();
    meter.nanos.add(System.nanoTime() - start);
    meter.rows.add(rows == null ? 0 : rows.rowCount());
    return rows;
  }
}
