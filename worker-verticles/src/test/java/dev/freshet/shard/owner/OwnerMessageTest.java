package dev.freshet.shard.owner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnerMessageTest {
  @Test
  void everyKindOfMessageCrossesBetweenNodes() {
    var dataset = new DatasetName("p", "d");
    var advance = new ChangeRequest.Advance("s", 3, "", "a", true);
    var wire = new OwnerMessage.Wire();
    for (OwnerMessage message :
        List.of(
            new OwnerMessage.Submit(
                "1",
                "n",
                new ChangeRequest(dataset, List.of(new TableWrite.Truncate("t")), advance)),
            new OwnerMessage.Hold("1", "n", dataset, 5),
            new OwnerMessage.Release("1"),
            new OwnerMessage.Answer("1", new Outcome.Committed(true)),
            new OwnerMessage.Answer("1", new Outcome.Refused(List.of(new BadRow(1, 2, "c", "m")))),
            new OwnerMessage.Answer("1", new Outcome.LayoutChanged()),
            new OwnerMessage.Answer("1", new Outcome.OutOfStep("b")),
            new OwnerMessage.Answer("1", new Outcome.Failed(Reason.NOT_FOUND, "m")))) {
      assertThat(wire.decode(wire.encode(message))).isEqualTo(message);
    }
  }
}
