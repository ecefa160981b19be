; Short-lived binary trees beside a long-lived one. The size is the long-lived tree's depth.
(import (scheme base) (scheme write) (scheme process-context))
(load "common/preamble.scm")

(define size (size-argument 10))

(define (make-tree depth)
  (if (= depth 0)
      (cons '() '())
      (cons (make-tree (- depth 1)) (make-tree (- depth 1)))))

(define (count-nodes tree)
  (if (null? (car tree))
      1
      (+ 1 (count-nodes (car tree)) (count-nodes (cdr tree)))))

(define long-lived (make-tree size))

(do ((depth 4 (+ depth 4)))
    ((> depth size))
  (let ((trees (expt 2 (+ (- size depth) 3))))
    (do ((i 0 (+ i 1))
         (nodes 0 (+ nodes (count-nodes (make-tree depth)))))
        ((= i trees) (show trees " trees of depth " depth ": " nodes " nodes")))))

(show "long-lived: " (count-nodes long-lived) " nodes")
