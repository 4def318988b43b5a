package dev.freshet.cluster.placement;

import dev.freshet.cluster.membership.Member;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.storage.table.DatasetName;
import java.util.List;
import java.util.Optional;

/// Which worker groups a dataset's commits and looks after its files.
///
/// That is for speed alone. While members disagree, as in a split cluster, a dataset has several
/// owners, and its log puts their commits in one order.
public record Owners(Membership membership) {
  /// Absent while no worker is up.
  public Optional<Member> of(DatasetName dataset) {
    List<Member> workers =
        membership.members().stream().filter(member -> member.role().runsShard()).toList();
    return workers.isEmpty()
        ? Optional.empty()
        : Optional.of(Rendezvous.ownerOf(dataset.toString().hashCode(), workers));
  }

  public boolean isHere(DatasetName dataset) {
    return of(dataset).filter(owner -> owner.id().equals(membership.self().id())).isPresent();
  }
}
