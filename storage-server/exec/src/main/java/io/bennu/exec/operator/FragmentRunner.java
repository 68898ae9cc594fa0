package io.bennu.exec.operator;

import io.bennu.api.admin.Measures;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link TableReader} that can have {@link Fragment}s run where the rows lie. */
public interface FragmentRunner extends TableReader {
  /**
   * One run of a fragment.
   *
   * @param request that of its scan
   * @param rowGoal how many of the fragment's rows the caller is likely to take
   * @param measured if given, any thread tells it what the operators did on each stretch
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Call(
      Fragment fragment,
      ScanRequest request,
      @Nullable Object[] parameters,
      long rowGoal,
      @Nullable Consumer<List<Measures>> measured) {}

  /**
   * The fragment's rows for each stretch of these keys, in the scan's order. Null if the caller had
   * better scan them. It holds nothing that needs closing.
   */
  @Nullable
  TableScan run(Call call, KeySelection keys);
}
