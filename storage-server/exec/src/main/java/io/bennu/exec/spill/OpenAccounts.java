package io.bennu.exec.spill;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The accounts that hold something for one session, so that its end frees them though its cursors
 * were left open. It keeps none of them from being collected. Any thread may use it.
 */
public final class OpenAccounts {
  private final Set<MemoryAccount> open = Collections.newSetFromMap(new WeakHashMap<>(2));

  synchronized void add(MemoryAccount account) {
    open.add(account);
  }

  synchronized void remove(MemoryAccount account) {
    open.remove(account);
  }

  /** Work that is running must have been told to stop. It then closes what it opens later. */
  public void closeAll() {
    List<MemoryAccount> all;
    synchronized (this) {
      all = List.copyOf(open);
    }
    all.forEach(MemoryAccount::close);
  }
}
