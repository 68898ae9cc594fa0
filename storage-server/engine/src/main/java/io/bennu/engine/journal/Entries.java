package io.bennu.engine.journal;

import io.bennu.api.Bisection;
import java.util.List;
import java.util.function.Predicate;

/** A journal at one moment. Its pages may still hold entries up to the losses' cut. */
public record Entries(List<PageRef.Stored> stored, List<PageRef> inMemory, Losses losses) {
  /** An entry, or with the page count as its page, the end. */
  public record Place(int page, int entry) {}

  public int pageCount() {
    return stored.size() + inMemory.size();
  }

  public PageRef page(int index) {
    return index < stored.size() ? stored.get(index) : inMemory.get(index - stored.size());
  }

  /** The first entry that is kept and passes a test, which every later one passes too. */
  public Place first(Predicate<Mark> test) {
    Predicate<Mark> wanted = test.and(mark -> mark.position() > losses.cut().position());
    int page =
        Bisection.firstIndex(pageCount(), index -> wanted.test(page(index).last()));
    if (page == pageCount()) {
      return new Place(page, 0);
    }
    KeyPage keys = page(page).read();
    return new Place(
        page, Bisection.firstIndex(keys.count(), entry -> wanted.test(keys.mark(entry))));
  }

  /** The last entry of the commits up to this one, or the cut if none of them is kept. */
  public Mark lastBy(long commit) {
    Place after = first(mark -> mark.commit() > commit);
    Mark before = after.entry > 0
        ? page(after.page).read().mark(after.entry - 1)
        : after.page > 0 ? page(after.page - 1).last() : Mark.NONE;
    return before.max(losses.cut());
  }
}
