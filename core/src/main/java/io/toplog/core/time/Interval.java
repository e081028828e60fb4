package io.toplog.core.time;

import io.toplog.config.list.WindowSpec;
import io.toplog.core.plan.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;

/** From {@code start} up to {@code end}, in milliseconds since the epoch. */
public record Interval(long start, long end) {

    public static final Interval ALWAYS = new Interval(-Bounds.FAR_FUTURE, Bounds.FAR_FUTURE);

    public long length() {
        return end - start;
    }

    public boolean overlaps(Interval other) {
        return start < other.end && other.start < end;
    }

    /** From the earlier start to the later end. An empty one adds nothing. */
    public Interval hull(Interval other) {
        if (length() <= 0 || other.length() <= 0) {
            return length() <= 0 ? other : this;
        }
        return new Interval(Math.min(start, other.start), Math.max(end, other.end));
    }

    public static Interval since(long start) {
        return new Interval(start, ALWAYS.end);
    }

    public boolean contains(Interval other) {
        return start <= other.start && other.end <= end;
    }

    /** Outward to multiples of {@code unit}. */
    public Interval widenedTo(long unit) {
        return new Interval(start - Math.floorMod(start, unit), end + Math.floorMod(-end, unit));
    }

    /** Outward to the windows of this kind that overlap it. */
    public Interval reachOf(WindowSpec window) {
        Interval slides = widenedTo(window.slide());
        long beyond = window.size() - window.slide();
        return new Interval(slides.start - beyond, slides.end + beyond);
    }

    /** Its parts between these moments. */
    public List<Interval> cutAt(NavigableSet<Long> moments) {
        List<Interval> parts = new ArrayList<>();
        for (long from = start; from < end; from = parts.get(parts.size() - 1).end) {
            parts.add(new Interval(from, Math.min(end, Objects.requireNonNullElse(moments.higher(from), end))));
        }
        return parts;
    }

    /** The whole units that lie in it, of which there may be none. */
    public Interval narrowedTo(long unit) {
        long first = start + Math.floorMod(-start, unit);
        return new Interval(first, Math.max(first, end - Math.floorMod(end, unit)));
    }
}
