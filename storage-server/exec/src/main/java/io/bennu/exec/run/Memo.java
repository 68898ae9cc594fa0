package io.bennu.exec.run;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the rounds of a recursion, and of those inside it, work out only once. For any thread. */
public final class Memo {
  private final Run run;
  private final Map<Object, Cell> cells = new ConcurrentHashMap<>();

  private final class Cell {
    final Run owner = run.part(new Round(-1, 0, Slices.NONE, Memo.this, null));

    @Nullable
    Object result;
  }

  /** The results last as long as the run, which must still be opening. */
  public Memo(Run run) {
    this.run = run;
    run.onClose(() -> cells.values().forEach(cell -> cell.owner.close()));
  }

  /** The result of a function that reads no work table. */
  @SuppressWarnings("unchecked") // Only this function's result is stored under it.
  public <T> T once(Function<Run, T> function) {
    Cell cell = cells.computeIfAbsent(function, unused -> new Cell());
    synchronized (cell) {
      if (cell.result == null) {
        cell.result = function.apply(cell.owner);
      }
      return (T) cell.result;
    }
  }
}
