package io.bennu.hbase.server;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.hbase.client.Durability;

/**
 * Makes a forced write reach the disk. HBase takes an edit for synced once any sync has covered it,
 * also one that forced nothing. So no unforced write of Bennu's overlaps a forced one in a server:
 * the forced one waits for those that have begun, and those that begin meanwhile are forced too.
 */
final class LogForcing {
  interface Write {
    void run(Durability durability) throws IOException;
  }

  private int forced;
  private int unforced;

  void write(boolean force, Write write) throws IOException {
    boolean plain = begin(force);
    try {
      if (force) {
        awaitUnforced();
      }
      // The default follows the cluster's hbase.wal.hsync, which SYNC_WAL would override.
      write.run(plain ? Durability.USE_DEFAULT : Durability.FSYNC_WAL);
    } finally {
      end(force, plain);
    }
  }

  private synchronized boolean begin(boolean force) {
    if (force) {
      forced++;
    } else if (forced == 0) {
      unforced++;
    }
    return forced == 0;
  }

  private synchronized void awaitUnforced() throws InterruptedIOException {
    try {
      while (unforced > 0) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private synchronized void end(boolean force, boolean plain) {
    if (force) {
      forced--;
    } else if (plain && --unforced == 0) {
      notifyAll();
    }
  }
}
