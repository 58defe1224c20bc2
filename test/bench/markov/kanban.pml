/* The Kanban net with five tokens a cell: 2,546,432 markings. */
byte k1 = 5, k2 = 5, k3 = 5, k4 = 5;
byte m1, m2, m3, m4, b1, b2, b3, b4, o1, o2, o3, o4;

active proctype net() {
  do
  :: d_step { k1 > 0 -> k1--; m1++ }
  :: d_step { m1 > 0 -> m1--; b1++ }
  :: d_step { b1 > 0 -> b1--; m1++ }
  :: d_step { m1 > 0 -> m1--; o1++ }
  :: d_step { m2 > 0 -> m2--; b2++ }
  :: d_step { b2 > 0 -> b2--; m2++ }
  :: d_step { m2 > 0 -> m2--; o2++ }
  :: d_step { m3 > 0 -> m3--; b3++ }
  :: d_step { b3 > 0 -> b3--; m3++ }
  :: d_step { m3 > 0 -> m3--; o3++ }
  :: d_step { m4 > 0 -> m4--; b4++ }
  :: d_step { b4 > 0 -> b4--; m4++ }
  :: d_step { m4 > 0 -> m4--; o4++ }
  :: d_step { o1 > 0 && k2 > 0 && k3 > 0 -> o1--; k2--; k3--; k1++; m2++; m3++ }
  :: d_step { o2 > 0 && o3 > 0 && k4 > 0 -> o2--; o3--; k4--; k2++; k3++; m4++ }
  :: d_step { o4 > 0 -> o4--; k4++ }
  od
}
