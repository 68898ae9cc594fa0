package io.bennu.engine.bulk;

import static java.util.Objects.requireNonNull;

import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.LargeCommit;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.constraint.EntryWrites;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a large commit to forks of one machine's tablets. */
public final class ForkWriter implements LargeWriter {
  private final Collection<Table> tables;
  private final Scratch scratch;
  private final LargeCommit commit;
  private final @Nullable Forks forks;
  private @Nullable Stamp stamp;
  private Readers.@Nullable Pin reads;

  /** Without a compactor, it only judges. */
  public ForkWriter(
      Committer committer,
      @Nullable Compactor compactor,
      Collection<Table> tables,
      Readers.Pins session,
      Scratch scratch) {
    this.tables = tables;
    this.scratch = scratch;
    this.commit = committer.lockForLargeCommit(tables, session);
    this.forks = compactor == null ? null : new Forks(compactor, scratch.budget(), scratch.sizes());
  }

  @Override
  public Stamp start(long chosenTimestamp, long readMillis, Readers.@Nullable Pin snapshot) {
    if (forks != null) {
      tables.forEach(forks::of);
    }
    reads = snapshot;
    stamp = commit.start(chosenTimestamp, readMillis, reads);
    return stamp;
  }

  @Override
  public List<TableWrite> judge(List<TableWrite> piece, Completion completion) {
    return commit.judge(piece, completion);
  }

  @Override
  public void reading(Runnable work) {
    work.run();
  }

  @Override
  public void write(List<TableWrite> piece) {
    requireNonNull(forks).apply(piece, requireNonNull(stamp));
  }

  @Override
  public void write(EntryWrites piece) {
    requireNonNull(forks).apply(piece, requireNonNull(stamp).commit());
  }

  @Override
  public long commit() {
    requireNonNull(forks).flush();
    scratch.requireGoingOn();
    commit.requireUnchanged(reads);
    forks.attach(attach -> commit.end(reads, attach));
    return requireNonNull(stamp).timestamp();
  }

  @Override
  public void close() {
    try (commit) {
      if (forks != null) {
        forks.close();
      }
    }
  }
}
