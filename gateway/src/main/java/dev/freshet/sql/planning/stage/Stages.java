package dev.freshet.sql.planning.stage;

import java.util.List;

/// A plan, cut. The last stage is the mixer's.
public record Stages(List<CutStage> stages, List<dev.freshet.engine.plan.Exchange> exchanges) {}
