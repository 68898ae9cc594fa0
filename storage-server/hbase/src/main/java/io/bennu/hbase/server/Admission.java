package io.bennu.hbase.server;

import io.bennu.cluster.door.Door;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.AccessChecker;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.jspecify.annotations.Nullable;

/**
 * Holds requests to HBase's own ACLs. To HBase each is a read, though it may write, and HBase lets
 * a read without rights through with a filter. So this asks for the rights on the whole table.
 */
final class Admission {
  private final TableName table;
  private final List<Action> needed;
  private final @Nullable AccessController acls;

  Admission(HRegion region) {
    table = region.getRegionInfo().getTable();
    needed = table.getQualifierAsString().equals(Door.TABLE)
        ? List.of(Action.READ)
        : List.of(Action.READ, Action.WRITE);
    acls = AccessChecker.isAuthorizationSupported(region.getReadOnlyConfiguration())
        ? region.getCoprocessorHost().findCoprocessor(AccessController.class)
        : null;
  }

  /** A call from within the server has no user, and is admitted. */
  void check() throws AccessDeniedException {
    if (acls == null) {
      return;
    }
    User user = RpcServer.getRequestUser().orElse(null);
    for (Action action : needed) {
      if (user != null && !acls.getAuthManager().authorizeUserTable(user, table, action)) {
        throw new AccessDeniedException(
            "The HBase user %s lacks the right %s on it.".formatted(user.getShortName(), action));
      }
    }
  }
}
