; A persistent search tree of records. Each insertion copies a path, so objects of all ages die and
; leave the heap full of holes. The size is the number of keys.
(import (scheme base) (scheme write) (scheme process-context))
(load "common/preamble.scm")

(define size (size-argument 600))

(define-record-type node
  (make-node key payload left right)
  node?
  (key node-key)
  (payload node-payload)
  (left node-left)
  (right node-right))

(define (insert tree key payload)
  (if (not tree)
      (make-node key payload #f #f)
      (let ((here (node-key tree)) (left (node-left tree)) (right (node-right tree)))
        (cond ((< key here) (make-node here (node-payload tree) (insert left key payload) right))
              ((> key here) (make-node here (node-payload tree) left (insert right key payload)))
              (else (make-node key payload left right))))))

(define (checksum tree sum)
  (if (not tree)
      sum
      (checksum (node-right tree)
                (modulo (apply + (* 31 (checksum (node-left tree) sum)) (node-payload tree))
                        1000000007))))

(define (insert-many tree count)
  (if (= count 0)
      tree
      (let ((key (random-below size)))
        (insert-many (insert tree key (make-list (modulo count 6) count)) (- count 1)))))

(define versions
  (let loop ((versions '(#f)) (left 6))
    (if (= left 0)
        versions
        (loop (cons (insert-many (car versions) size) versions) (- left 1)))))

(for-each (lambda (version) (show (checksum version 0))) versions)
