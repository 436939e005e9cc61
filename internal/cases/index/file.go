package index

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// A file is a run of sections, each a length and then bytes padded to a word,
// followed by a checksum. It is a cache for one machine, so values lie as they do in memory.
const word = 8

var errDamaged = errors.New("the index file is damaged")

// section is an array that can be saved, or pointed into a mapped file.
type section struct {
	bytes func() []byte
	point func([]byte)
}

func sectionOf[T any](array *[]T) section {
	size := int(unsafe.Sizeof(*new(T)))
	return section{
		bytes: func() []byte {
			return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*array))), len(*array)*size)
		},
		point: func(b []byte) {
			if len(b) >= size {
				*array = unsafe.Slice((*T)(unsafe.Pointer(&b[0])), len(b)/size)
			}
		},
	}
}

// mapping is what the saved structures share.
type mapping struct {
	// Stamp is the caller's note of what the structure was made from.
	Stamp string
	file  mmap.MMap
}

// Stamped returns the Stamp.
func (m *mapping) Stamped() string { return m.Stamp }

// Close releases the file, if there is one. Nothing may be used afterwards.
func (m *mapping) Close() error {
	if m.file == nil {
		return nil
	}
	return m.file.Unmap()
}

// open leaves the sections empty if it fails.
func (m *mapping) open(path string, sections []section) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if m.file, err = mmap.Map(f, mmap.RDONLY, 0); err != nil {
		return err
	}
	parts := split(m.file)
	if len(parts) != 1+len(sections) {
		return errors.Join(errDamaged, m.Close())
	}
	m.Stamp = string(parts[0])
	for i, s := range sections {
		s.point(parts[1+i])
	}
	return nil
}

func split(file []byte) (parts [][]byte) {
	end := len(file) - crc32.Size
	if end < 0 || end%word != 0 || binary.NativeEndian.Uint32(file[end:]) != crc32.ChecksumIEEE(file[:end]) {
		return nil
	}
	for rest := file[:end]; len(rest) > 0; {
		size := binary.NativeEndian.Uint64(rest)
		if size > uint64(len(rest)-word) {
			return nil
		}
		parts, rest = append(parts, rest[word:word+size]), rest[word+size+padding(size):]
	}
	return parts
}

func padding(size uint64) uint64 { return -size % word }

// save replaces the file whole. Writers of one path must take turns.
func (m *mapping) save(path string, sections []section) error {
	f, err := os.OpenFile(path+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	sum := crc32.NewIEEE()
	buffer := bufio.NewWriter(f) // keeps the first error for Flush
	write := func(b []byte) {
		var zeros [word]byte
		size := uint64(len(b))
		for _, part := range [][]byte{binary.NativeEndian.AppendUint64(nil, size), b, zeros[:padding(size)]} {
			_, _ = io.MultiWriter(sum, buffer).Write(part)
		}
	}
	write([]byte(m.Stamp))
	for _, s := range sections {
		write(s.bytes())
	}
	_, _ = buffer.Write(binary.NativeEndian.AppendUint32(nil, sum.Sum32()))
	if err := errors.Join(buffer.Flush(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
