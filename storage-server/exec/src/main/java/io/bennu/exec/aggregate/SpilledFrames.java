package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Summary} of frames of any length, over values on disk. The bounds of neighbouring frames
 * lie in a few short stretches, and only those are read. The gaps between the stretches come from a
 * tree with a leaf for each chunk.
 */
final class SpilledFrames {
  private static final long MAX_BYTES_READ = 8 << 20;

  /** A gap of so few chunks is read, so that short frames of long values need no tree. */
  private static final int FEW_CHUNKS = 8;

  private record Stretch(int from, int to) {}

  private final Run run;
  private final Supplier<Summary> summaries;
  private final SpilledRows values;
  private final List<DataType> types;
  private final DataType resultType;
  private final long maxChunksRead;
  private @Nullable SummaryTree tree;

  SpilledFrames(Run run, CompiledCall call, DataType resultType, SpilledRows values) {
    this.run = run;
    this.summaries = requireNonNull(call.summaries());
    this.values = values;
    this.types = call.inputTypes();
    this.resultType = resultType;
    this.maxChunksRead =
        run.memory().workspace().bufferBytes(MAX_BYTES_READ) / (values.largestChunk() + 1) + 1;
  }

  private SummaryTree tree() {
    if (tree == null) {
      MemoryAccount.Share memory = run.memory().new Share(CountedRows.USER);
      tree = new SummaryTree(summaries.get(), values.chunks().size(), (chunk, nodes, group) -> {
        add(nodes, group, values.firstRow(chunk), values.firstRow(chunk + 1));
        memory.resize(2 * nodes.byteSize());
      });
    }
    return tree;
  }

  Vector of(Frames frames, LongConsumer memory) {
    VectorBuilder results = VectorBuilder.of(resultType, frames.count());
    append(frames, results, bytes -> memory.accept(results.byteSize() + bytes));
    return results.vector();
  }

  private void append(Frames frames, VectorBuilder results, LongConsumer memory) {
    List<Stretch> stretches = stretches(frames);
    int count = frames.count();
    long chunks = stretches.stream()
        .mapToLong(stretch -> values.chunkOf(stretch.to) - values.chunkOf(stretch.from))
        .sum();
    if (chunks > maxChunksRead) {
      append(frames.slice(0, count / 2), results, memory);
      append(frames.slice(count / 2, count), results, memory);
      return;
    }
    BatchBuilder read = new BatchBuilder(types, 0);
    for (Stretch stretch : stretches) {
      if (stretch.from < stretch.to) {
        read.append(values.range(stretch.from, stretch.to));
      }
    }
    Summary sums = new FrameSummaries(summaries, read.batch())
        .of(
            run,
            frames.among(bound -> amongRead(stretches, bound)),
            bytes -> memory.accept(read.byteSize() + bytes));
    for (int i = 1; i < stretches.size(); i++) {
      addGap(frames, sums, stretches.get(i - 1).to, stretches.get(i).from);
    }
    results.append(sums.results(0, count), null, count);
  }

  /** Where the bounds lie, ascending and apart. */
  private static List<Stretch> stretches(Frames frames) {
    List<Stretch> joined = new ArrayList<>();
    Stream.of(frames.bounds())
        .map(bounds -> IntStream.of(bounds).summaryStatistics())
        .sorted(Comparator.comparingInt(IntSummaryStatistics::getMin))
        .forEach(next -> {
          int last = joined.size() - 1;
          if (last >= 0 && next.getMin() <= joined.get(last).to) {
            Stretch before = joined.get(last);
            joined.set(last, new Stretch(before.from, Math.max(before.to, next.getMax())));
          } else {
            joined.add(new Stretch(next.getMin(), next.getMax()));
          }
        });
    return joined;
  }

  private static int amongRead(List<Stretch> stretches, int bound) {
    int before = 0;
    for (Stretch stretch : stretches) {
      before += Math.max(0, Math.min(bound, stretch.to) - stretch.from);
    }
    return before;
  }

  /** A span has either all of a gap or none. */
  private void addGap(Frames frames, Summary sums, int from, int to) {
    Summary gap = summaries.get();
    gap.ensure(1);
    int first = values.chunkOf(from) + 1;
    int end = values.chunkOf(to);
    if (end - first > Math.min(FEW_CHUNKS, maxChunksRead - 1)) {
      add(gap, 0, from, values.firstRow(first));
      tree().addTo(gap, 0, first, end);
      add(gap, 0, values.firstRow(end), to);
    } else {
      add(gap, 0, from, to);
    }
    for (int row = 0; row < frames.count(); row++) {
      for (int span = 0; span < frames.spans(); span++) {
        if (frames.start(span, row) <= from && frames.end(span, row) >= to) {
          sums.combine(row, gap, 0);
        }
      }
    }
  }

  private void add(Summary summary, int group, long from, long to) {
    if (from < to) {
      Batch read = values.range(from, to);
      summary.addRun(group, CompiledCall.value(read), Batches.upTo(read.size()), 0, read.size());
    }
  }
}
